package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.contracts.ContractId;
import dev.tidings.spi.Message;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The attributes and payload of a message as its producer wrote them, whichever shape it chose.
 *
 * @param topic the topic that it names, if that is meant for Tidings
 * @param inBody all the attributes of a structured CloudEvent
 */
record Event(
    @Nullable String id,
    @Nullable String source,
    @Nullable String type,
    @Nullable String version,
    @Nullable String time,
    @Nullable String topic,
    Map<String, String> inBody,
    boolean text,
    Body body) {
  private static final String CONTENT_TYPE = "datacontenttype";
  private static final Pattern JSON = Pattern.compile("(?is)\\s*[^;]*[/+]json\\s*(;.*)?");

  /** Reads CloudEvents attributes from the headers. The type is null if they have none. */
  static Event binary(Message message, String channel) {
    Map<String, @Nullable Object> headers = message.headers();
    Attributes names = Attributes.KNOWN.get(0);
    for (Attributes candidate : Attributes.KNOWN) {
      if (headers.get(candidate.type()) != null) {
        names = candidate;
        break;
      }
    }
    String type = isStructured(message) ? null : text(headers.get(names.type()));
    String version = versionIn(text(headers.get(names.dataschema())));
    String topic = text(headers.get(names.topic()));
    // Other systems have an extension of this name too, which holds the channel or anything else.
    boolean meant = isOurs(type, version) || (topic != null && topic.startsWith(channel + "."));
    return new Event(
        text(headers.get(names.id())),
        text(headers.get(names.source())),
        type,
        version,
        text(headers.get(names.time())),
        meant ? topic : null,
        Map.of(),
        type != null
            && (type.equals(HeaderWriter.TEXT) || startsWith(message.contentType(), "text/")),
        new Body(message.body()));
  }

  /** Whether the content type says that the body is a whole CloudEvent. */
  static boolean isStructured(Message message) {
    return startsWith(message.contentType(), "application/cloudevents");
  }

  /** Reads a CloudEvent in structured mode, or returns null if the document is not one. */
  static @Nullable Event structured(JsonNode document) {
    if (!document.path("specversion").isString() || !document.path("type").isString()) {
      return null;
    }
    Map<String, String> attributes = new HashMap<>();
    document.forEachEntry((name, value) -> {
      if (!value.isNull() && !name.equals("data") && !name.equals("data_base64")) {
        attributes.put(name, value.isString() ? value.stringValue() : value.toString());
      }
    });
    JsonNode data = document.path("data");
    String type = attributes.get("type");
    String version = versionIn(attributes.get("dataschema"));
    boolean text = HeaderWriter.TEXT.equals(type) || !isJson(attributes.get(CONTENT_TYPE));
    return new Event(
        attributes.get("id"),
        attributes.get("source"),
        type,
        version,
        attributes.get("time"),
        isOurs(type, version) ? attributes.get("topic") : null,
        attributes,
        text,
        data.isMissingNode()
            ? new Body(base64(document))
            : text && data.isString()
                ? new Body(data.stringValue().getBytes(UTF_8))
                : new Body(data));
  }

  /**
   * Reads the envelope that many home-grown systems use, or returns null if the document is not
   * one.
   */
  static @Nullable Event plain(JsonNode document) {
    if (!document.path("eventType").isString() || !document.has("data")) {
      return null;
    }
    return new Event(
        field(document, "id"),
        field(document, "source"),
        field(document, "eventType"),
        field(document, "messageVersion"),
        field(document, "timestamp"),
        null,
        Map.of(),
        false,
        new Body(document.path("data")));
  }

  /** Returns the attributes that {@link dev.tidings.Metadata} has no method for. */
  Map<String, String> otherAttributes(Message message) {
    Map<String, String> others = Attributes.read(message.headers());
    if (type != null && message.contentType() != null && !isStructured(message)) {
      others.put(CONTENT_TYPE, message.contentType());
    }
    others.putAll(inBody);
    List.of("specversion", "id", "source", "type", "time").forEach(others::remove);
    if (topic != null) {
      others.remove("topic");
    }
    if (versionIn(others.get("dataschema")) != null) {
      others.remove("dataschema");
    }
    if (isJson(others.get(CONTENT_TYPE)) || startsWith(others.get(CONTENT_TYPE), "text/plain")) {
      others.remove(CONTENT_TYPE);
    }
    return others;
  }

  /** Returns this event as an instance of a contract. */
  Event as(ContractId contract) {
    return new Event(
        id,
        source,
        contract.name(),
        contract.version().toString(),
        time,
        topic,
        inBody,
        false,
        body);
  }

  Event with(Body other) {
    return new Event(id, source, type, version, time, topic, inBody, text, other);
  }

  static boolean isOurs(@Nullable String type, @Nullable String version) {
    return version != null || HeaderWriter.TEXT.equals(type) || HeaderWriter.JSON.equals(type);
  }

  private static byte[] base64(JsonNode document) {
    try {
      return Base64.getDecoder().decode(requireNonNullElse(field(document, "data_base64"), ""));
    } catch (IllegalArgumentException e) {
      throw new Unreadable("data_base64 is not Base64");
    }
  }

  /** CloudEvents assumes JSON where nothing is said. */
  private static boolean isJson(@Nullable String contentType) {
    return contentType == null || JSON.matcher(contentType).matches();
  }

  private static boolean startsWith(@Nullable String contentType, String start) {
    return contentType != null && contentType.regionMatches(true, 0, start, 0, start.length());
  }

  private static @Nullable String versionIn(@Nullable String dataschema) {
    return dataschema != null && dataschema.startsWith(Attributes.SCHEMA_PREFIX)
        ? dataschema.substring(dataschema.lastIndexOf(':') + 1)
        : null;
  }

  private static @Nullable String field(JsonNode document, String name) {
    JsonNode value = document.path(name);
    return value.isString() || value.isNumber() ? value.asString() : null;
  }

  private static @Nullable String text(@Nullable Object header) {
    return header == null ? null : UserHeaders.text(header);
  }
}
