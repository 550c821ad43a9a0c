package dev.tidings.conformance.pubsub;

/** What a handler has been given, in order. */
public final class Inbox<T> extends dev.tidings.tck.support.Inbox<T> {}
