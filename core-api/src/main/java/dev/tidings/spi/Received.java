package dev.tidings.spi;

import org.jspecify.annotations.Nullable;

/**
 * A message that a broker has handed out.
 *
 * @param message the message
 * @param brokerId the id that the protocol gives it, if any
 * @param deliveries how many times the broker has handed it out, this one included
 * @param tag what the adapter needs to acknowledge it
 */
public record Received(Message message, @Nullable String brokerId, int deliveries, Object tag) {}
