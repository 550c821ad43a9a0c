package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.LongString;
import dev.tidings.spi.Message;
import dev.tidings.spi.Payload;
import dev.tidings.spi.Received;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between AMQP's messages and the SPI's. */
final class Messages {
  private static final int PERSISTENT = 2;

  /** What the broker adds, and what would make it drop or reroute a copy. */
  private static final Pattern BROKERS_OWN = Pattern.compile(
      "B?CC|x-(death|(first|last)-death-.*|delivery-count|acquired-count|stream-offset)");

  private Messages() {}

  static AMQP.BasicProperties properties(Message message, @Nullable String expiration) {
    // A copy must not expire with its original, and the broker refuses another user's id.
    AMQP.BasicProperties.Builder builder =
        message.original() instanceof AMQP.BasicProperties original
            ? original.builder().userId(null)
            : new AMQP.BasicProperties.Builder();
    return builder
        .deliveryMode(PERSISTENT)
        .contentType(message.contentType())
        .headers(message.headers())
        .expiration(expiration)
        .build();
  }

  /**
   * Converts a delivery.
   *
   * @param direct whether it came through its group's own exchange, as only a copy does
   */
  static Received received(
      com.rabbitmq.client.Envelope envelope,
      AMQP.BasicProperties properties,
      byte[] body,
      boolean direct) {
    Map<String, Object> given = requireNonNullElse(properties.getHeaders(), Map.of());
    Map<String, @Nullable Object> headers = new HashMap<>();
    given.forEach((name, value) -> {
      if (!((name.startsWith("x-") || name.endsWith("CC"))
          && BROKERS_OWN.matcher(name).matches())) {
        headers.put(name, value instanceof LongString ? value.toString() : value);
      }
    });
    if (!direct) {
      headers.remove(Message.COPY_HEADER);
    }
    // A count on a first delivery is one that some other client copied. A classic queue keeps none.
    int earlier = envelope.isRedeliver()
        ? Math.max(1, Math.max(count(given, "x-delivery-count"), count(given, "x-acquired-count")))
        : 0;
    Message message = new Message(
        properties.getMessageId(),
        direct ? "" : envelope.getRoutingKey(),
        headers,
        properties.getContentType(),
        Payload.of(body),
        properties);
    return new Received(message, earlier + 1, envelope.getDeliveryTag());
  }

  /** Returns the position of a message that came from a stream. */
  static long streamOffset(Received message) {
    return (Long) requireNonNull(brokersHeader(message, "x-stream-offset"));
  }

  static @Nullable Object brokersHeader(Received message, String name) {
    var headers =
        ((AMQP.BasicProperties) requireNonNull(message.message().original())).getHeaders();
    return headers == null ? null : headers.get(name);
  }

  private static int count(Map<String, Object> headers, String name) {
    return headers.get(name) instanceof Number count ? count.intValue() : 0;
  }
}
