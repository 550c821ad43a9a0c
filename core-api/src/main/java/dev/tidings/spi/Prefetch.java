package dev.tidings.spi;

/**
 * How much a receiver takes from the broker ahead of its handlers.
 *
 * @param messages about how many to hold unacknowledged; if 1, never more than one
 * @param bufferBytes how much may wait in the client beyond those, where the broker counts bytes
 *     rather than messages
 */
public record Prefetch(int messages, int bufferBytes) {}
