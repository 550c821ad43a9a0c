package dev.tidings.internal.wire;

import dev.tidings.contracts.Json;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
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
    Payload body = message.body();
    // With both at a broker's limit, only one of them can be parked, and the body matters more.
    boolean fits =
        body.size() > RABBITMQ_BODY_BYTES || body.size() + front.length <= RABBITMQ_BODY_BYTES;
    return new Message(
        null, "", new HashMap<>(), null, join(fits ? front : new byte[0], body, 0), null);
  }

  static Message undo(Message message, int length) {
    Payload both = message.body();
    if (length == 0 || length > Math.min(both.size(), Payload.MOST_ON_HEAP)) {
      return message;
    }
    Map<String, @Nullable Object> headers = new HashMap<>();
    try (InputStream in = both.open()) {
      Json.parse(in.readNBytes(length))
          .forEachEntry((name, value) -> headers.put(name, value.stringValue(null)));
    } catch (Json.Malformed e) {
      return message;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Message(null, "", headers, null, join(new byte[0], both, length), null);
  }

  /** Returns some bytes followed by a body without its start. */
  private static Payload join(byte[] front, Payload body, int skipped) {
    try (InputStream in = body.open()) {
      in.skipNBytes(skipped);
      InputStream all = new SequenceInputStream(new ByteArrayInputStream(front), in);
      return body.isSpooled() ? Payload.spool(all::transferTo) : Payload.of(all.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
