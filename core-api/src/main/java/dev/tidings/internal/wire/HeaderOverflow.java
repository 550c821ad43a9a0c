package dev.tidings.internal.wire;

import dev.tidings.contracts.Json;
import dev.tidings.spi.Message;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Keeps headers that are too large to be sent again, as a JSON object in front of the body. */
final class HeaderOverflow {
  private static final int RABBITMQ_BODY_BYTES = 16 << 20;

  private HeaderOverflow() {}

  static Message intoBody(Message message) {
    ObjectNode headers = JsonNodeFactory.instance.objectNode();
    message
        .headers()
        .forEach(
            (name, value) -> headers.put(name, value == null ? null : UserHeaders.text(value)));
    byte[] front = Json.write(headers);
    byte[] body = message.body();
    // With both at a broker's limit, only one of them can be parked, and the body matters more.
    if (body.length <= RABBITMQ_BODY_BYTES && body.length + front.length > RABBITMQ_BODY_BYTES) {
      front = new byte[0];
    }
    byte[] both =
        ByteBuffer.allocate(front.length + body.length).put(front).put(body).array();
    return new Message("", new HashMap<>(), null, both, null);
  }

  static Message undo(Message message, int length) {
    byte[] both = message.body();
    if (length == 0 || length > both.length) {
      return message;
    }
    Map<String, @Nullable Object> headers = new HashMap<>();
    try {
      Json.parse(Arrays.copyOf(both, length))
          .forEachEntry((name, value) -> headers.put(name, value.stringValue(null)));
    } catch (Json.Malformed e) {
      return message;
    }
    return new Message("", headers, null, Arrays.copyOfRange(both, length, both.length), null);
  }
}
