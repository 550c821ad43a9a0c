package dev.tidings.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bytes and headers, as they travel. Nobody changes them once it is made.
 *
 * @param id the message id of the broker's protocol, if it has one
 * @param routingKey what the broker routes by, where it does; may be empty
 * @param headers by their names on the wire, without the broker's own. Text is a {@code String};
 *     any other value is the adapter's own, and only ever goes back to it
 * @param contentType the body's media type, if stated
 * @param body the bytes
 * @param original what else the adapter wants a copy of a received message to keep
 */
public record Message(
    @Nullable String id,
    String routingKey,
    Map<String, @Nullable Object> headers,
    @Nullable String contentType,
    Payload body,
    @Nullable Object original) {
  /**
   * The header that every message to a single group has. An adapter removes it from a message that
   * came through the channel, where another program may have forwarded it.
   */
  public static final String COPY_HEADER = "tidings_attempts";

  /** Returns this message with its body held in another way. */
  public Message with(Payload sameBody) {
    return new Message(id, routingKey, headers, contentType, sameBody, original);
  }

  /** Returns this message with other headers. */
  public Message with(Map<String, @Nullable Object> others) {
    return new Message(id, routingKey, others, contentType, body, original);
  }
}
