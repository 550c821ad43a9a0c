package dev.tidings.spi;

/**
 * How much a {@link Receiver} takes from the broker.
 *
 * @param messages the most that its listener is to hold unacknowledged; may be zero
 * @param readAheadBytes how much may wait in the broker's client beyond those, where the broker
 *     counts bytes rather than messages. With zero, nothing may
 */
public record Window(int messages, int readAheadBytes) {}
