package dev.tidings.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Message;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sizes that both brokers carry safely, with room left for what a dead letter adds. */
public final class Limits {
  /** RabbitMQ takes 16 MiB. */
  static final int BODY_BYTES = 16_000_000;

  /** Artemis keeps two bytes a character, and a large message's headers under 100 KiB. */
  static final int HEADER_BYTES = 32 * 1024;

  private static final int BYTES_PER_HEADER = 8;

  private Limits() {}

  /** Says which limit a message breaks, or null if none. */
  public static @Nullable String breach(Message message) {
    if (message.body().size() > BODY_BYTES) {
      return "the body has " + message.body().size() + " bytes, over the limit of " + BODY_BYTES;
    }
    return headersFit(message)
        ? null
        : "the headers have " + headerBytes(message, true) + " bytes, over the limit of "
            + HEADER_BYTES;
  }

  /** Gives about how much memory a message holds. */
  public static long weight(Message message) {
    return message.body().size() + headerBytes(message, false) + 1024;
  }

  static boolean headersFit(Message message) {
    // A character is at most three bytes, so nearly every message passes without being encoded.
    return headerBytes(message, false) * 3 <= HEADER_BYTES
        || headerBytes(message, true) <= HEADER_BYTES;
  }

  private static long headerBytes(Message message, boolean exact) {
    long bytes = size(message.contentType(), exact);
    for (var header : message.headers().entrySet()) {
      if (!exact || !RetryHeaders.isMark(header.getKey())) {
        bytes += BYTES_PER_HEADER + size(header.getKey(), exact) + size(header.getValue(), exact);
      }
    }
    return bytes;
  }

  private static long size(@Nullable Object value, boolean exact) {
    if (value instanceof String text) {
      return exact ? text.getBytes(UTF_8).length : text.length();
    } else if (value instanceof byte[] bytes) {
      return bytes.length;
    } else if (value instanceof Collection<?> items) {
      return items.stream()
          .mapToLong(item -> BYTES_PER_HEADER + size(item, exact))
          .sum();
    } else if (value instanceof Map<?, ?> table) {
      return size(table.keySet(), exact) + size(table.values(), exact);
    }
    return value == null ? 0 : size(value.toString(), exact);
  }
}
