package dev.tidings.spi;

/**
 * A quick look at a group's own queue.
 *
 * @param messages those waiting, with or without the unacknowledged
 * @param consumers instances attached
 */
public record Depth(long messages, int consumers) {}
