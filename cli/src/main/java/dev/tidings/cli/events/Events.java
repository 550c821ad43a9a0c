package dev.tidings.cli.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Metadata;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.contracts.Json;
import dev.tidings.integration.EncodedMessage;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Shows a message. */
public final class Events {
  private static final Pattern ATTRIBUTE = Pattern.compile("[a-z0-9]+");
  private static final String OTHER_HEADERS = "otherheaders";
  private static final Set<String> TAKEN =
      Set.of("specversion", "id", "source", "type", "time", "data", OTHER_HEADERS);

  private Events() {}

  /**
   * Prints one line: a structured CloudEvent, or the time, topic, contract, headers and payload.
   */
  public static void print(Terminal terminal, JsonOption json, Metadata message, String body) {
    if (json.on()) {
      json.print(terminal, structured(message, body));
    } else {
      terminal.print(Stream.of(
              message.time(),
              message.topic(),
              message.version() == null ? null : contract(message),
              message.headers().isEmpty() ? null : new TreeMap<>(message.headers()),
              asJson(message, body).orElse(body))
          .filter(Objects::nonNull)
          .map(String::valueOf)
          .collect(Collectors.joining("  ")));
    }
  }

  /** Gives a message's type, with its version if it has one. */
  public static String contract(Metadata message) {
    return requireNonNullElse(message.type(), "(no type)")
        + (message.version() == null ? "" : ":" + message.version());
  }

  /** Gives a message as a structured CloudEvent, whatever its bytes are. */
  public static ObjectNode structured(Metadata message, byte[] body) {
    return text(body)
        .map(text -> structured(message, text))
        .orElseGet(() -> attributes(message, "application/octet-stream", "unknown")
            .put("data_base64", Base64.getEncoder().encodeToString(body)));
  }

  private static ObjectNode structured(Metadata message, String body) {
    // Raw, since a payload that is nested to the limit has no room for an envelope.
    return asJson(message, body)
        .map(data -> attributes(message, "application/json", EncodedMessage.JSON)
            .putRawValue("data", new RawValue(data)))
        .orElseGet(() -> attributes(message, "text/plain", EncodedMessage.TEXT).put("data", body));
  }

  /** Gives a body as text, if it is UTF-8. */
  public static Optional<String> text(byte[] body) {
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> asJson(Metadata message, String body) {
    try {
      return EncodedMessage.TEXT.equals(message.type())
              || message.headers().containsKey("datacontenttype")
          ? Optional.empty()
          : Optional.of(new String(Json.write(Json.parse(body)), UTF_8));
    } catch (Json.Malformed e) {
      return Optional.empty();
    }
  }

  private static ObjectNode attributes(Metadata message, String contentType, String typeIfNone) {
    ObjectNode event = JsonOption.object()
        .put("specversion", "1.0")
        .put("id", message.id())
        .put("source", requireNonNullElse(message.source(), "unknown"))
        .put("type", requireNonNullElse(message.type(), typeIfNone));
    Optional.ofNullable(message.time()).ifPresent(time -> event.put("time", time.toString()));
    if (message.version() != null) {
      event.put("dataschema", "urn:tidings:" + contract(message));
    }
    Optional.ofNullable(message.topic()).ifPresent(topic -> event.put("topic", topic));
    // CloudEvents allows few names and no nesting, so the other headers share one string.
    ObjectNode others = JsonOption.object();
    new TreeMap<>(message.headers())
        .forEach((name, value) -> (ATTRIBUTE.matcher(name).matches()
                    && !TAKEN.contains(name)
                    && !event.has(name)
                ? event
                : others)
            .put(name, value));
    if (!others.isEmpty()) {
      event.put(OTHER_HEADERS, others.toString());
    }
    event.putIfAbsent("datacontenttype", event.stringNode(contentType));
    return event;
  }
}
