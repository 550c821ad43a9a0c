package dev.tidings.spi;

/** Where a {@link Sender} sends: to everyone who listens on a channel, or to one queue alone. */
public sealed interface Target permits Channel, DurableQueue {}
