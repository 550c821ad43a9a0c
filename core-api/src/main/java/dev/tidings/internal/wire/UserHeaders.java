package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.contracts.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries headers of any name. A name that both brokers leave alone travels as it is, so that other
 * clients see it. The rest travel together, as a JSON object in one header.
 */
final class UserHeaders {
  private static final String OWN_PREFIX = "tidings_";
  private static final String PACKED = OWN_PREFIX + "headers";
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][\\w.-]{0,199}");

  /** Names that a broker or its clients read, write or remove. */
  private static final Pattern TAKEN = Pattern.compile(
      "B?CC|NATIVE_MESSAGE_ID|content_?[tT]ype|timestamp_in_ms|(JMS|_+AMQ|_+HQ|__HDR).*"
          + "|x-(death|(first|last)-death|delivery|acquired|stream|opt|amqp|basic|mqtt|internal|shovel|delay|exchange|routing-key|received-from|bound-from|cc)\\b.*");

  private UserHeaders() {}

  static void write(Map<String, String> headers, Map<String, @Nullable Object> wire) {
    ObjectNode packed = JsonNodeFactory.instance.objectNode();
    headers.forEach((name, value) -> {
      if (PLAIN.matcher(name).matches() && !TAKEN.matcher(name).matches() && !isOurs(name)) {
        wire.put(name, value);
      } else {
        packed.put(name, value);
      }
    });
    if (!packed.isEmpty()) {
      wire.put(PACKED, packed.toString());
    }
  }

  static Map<String, String> read(Map<String, @Nullable Object> wire) {
    Map<String, String> headers = new TreeMap<>();
    wire.forEach((name, value) -> {
      if (value != null && !isOurs(name)) {
        headers.put(name, text(value));
      }
    });
    if (wire.get(PACKED) instanceof String packed) {
      try {
        Json.parse(packed)
            .forEachEntry((name, value) ->
                headers.put(name, value.isString() ? value.stringValue() : value.toString()));
      } catch (Json.Malformed e) {
        headers.put(PACKED, packed); // Someone else's header of that name.
      }
    }
    return headers;
  }

  /** Gives any header value as text. */
  @SuppressWarnings("JavaUtilDate") // What amqp-client gives for a timestamp.
  static String text(Object value) {
    if (value instanceof java.util.Date date) {
      return date.toInstant().toString();
    }
    return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
  }

  private static boolean isOurs(String name) {
    return name.startsWith(OWN_PREFIX) || Attributes.isAttribute(name);
  }
}
