package dev.tidings.internal.replay;

import dev.tidings.internal.wire.Envelope;

/** Where a replay's messages go. */
interface Sink {
  enum Result {
    REPLAYED,
    PASSED_OVER,
    UNREADABLE
  }

  Result accept(String channel, Envelope message);

  /** Returns once all that was accepted has arrived. */
  default void flush() {}
}
