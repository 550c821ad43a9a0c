package dev.tidings.spi;

import java.util.Set;

/**
 * A queue that exists for as long as its receiver. Ending it cleanly must not disturb a publisher.
 *
 * @param channel the channel, which is declared first
 * @param patterns it gets at least the messages that these match
 */
public record TemporaryQueue(Channel channel, Set<String> patterns) implements Source {}
