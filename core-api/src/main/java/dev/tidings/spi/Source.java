package dev.tidings.spi;

/** What a {@link Receiver} reads. */
public sealed interface Source permits DurableQueue, TemporaryQueue {}
