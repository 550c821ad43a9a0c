package dev.tidings.spi;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A message that a broker has handed out.
 *
 * @param message the message
 * @param brokerId the id that the protocol gives it, if any
 * @param deliveries how many times the broker has handed it out, this one included
 * @param tag what the adapter needs to acknowledge it, and how it knows the delivery again. It must
 *     not keep the body on the heap
 */
public record Received(Message message, @Nullable String brokerId, int deliveries, Object tag) {
  /** Returns this delivery with its body in a temporary file. */
  public Received spooled() throws IOException {
    return new Received(message.with(message.body().spooled()), brokerId, deliveries, tag);
  }
}
