package dev.tidings.spi;

/**
 * A quick look at a queue.
 *
 * @param messages those waiting, with or without the unacknowledged
 * @param consumers instances attached
 * @param ordered whether it is the queue of an ordered group
 */
public record Depth(long messages, int consumers, boolean ordered) {}
