package dev.tidings.spi;

import java.io.IOException;

/**
 * A message that a broker has handed out.
 *
 * @param message the message
 * @param deliveries how many times the broker has handed it out, this one included
 * @param tag what the adapter needs to acknowledge it, and how it knows the delivery again. It must
 *     not keep the body on the heap
 */
public record Received(Message message, int deliveries, Object tag) {
  /** Returns this delivery with its body in a temporary file. */
  public Received spooled() throws IOException {
    return new Received(message.with(message.body().spooled()), deliveries, tag);
  }
}
