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

  static Received received(
      com.rabbitmq.client.Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    Map<String, Object> given = requireNonNullElse(properties.getHeaders(), Map.of());
    Map<String, @Nullable Object> headers = new HashMap<>();
    given.forEach((name, value) -> {
      if (!((name.startsWith("x-") || name.endsWith("CC"))
          && BROKERS_OWN.matcher(name).matches())) {
        headers.put(name, value instanceof LongString ? value.toString() : value);
      }
    });
    // A count on a first delivery is one that some other client copied. A classic queue keeps none.
    int earlier = envelope.isRedeliver()
        ? Math.max(1, Math.max(count(given, "x-delivery-count"), count(given, "x-acquired-count")))
        : 0;
    Message message = new Message(
        envelope.getRoutingKey(),
        headers,
        properties.getContentType(),
        Payload.of(body),
        properties);
    return new Received(message, properties.getMessageId(), earlier + 1, envelope.getDeliveryTag());
  }

  /** Gives the position of a message that came from a stream. */
  static long streamOffset(Received message) {
    return (Long)
        requireNonNull(((AMQP.BasicProperties) requireNonNull(message.message().original()))
            .getHeaders()
            .get("x-stream-offset"));
  }

  private static int count(Map<String, Object> headers, String name) {
    return headers.get(name) instanceof Number count ? count.intValue() : 0;
  }
}
