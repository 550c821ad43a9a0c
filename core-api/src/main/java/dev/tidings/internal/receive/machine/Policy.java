package dev.tidings.internal.receive.machine;

import java.util.OptionalInt;

/**
 * How one subscriber receives.
 *
 * @param mode what kind of subscriber it is
 * @param concurrency how many messages it handles at once
 * @param timeout how long the handlers of one message may run
 * @param rate the most messages a second; may be infinite
 * @param outages whether it slows down when every message fails
 * @param prefetchMax the user's cap on a window
 * @param memory how many bytes of messages each of its consumers keeps on the heap
 */
public record Policy(
    Mode mode,
    int concurrency,
    long timeout,
    double rate,
    boolean outages,
    OptionalInt prefetchMax,
    long memory) {
  static final long MILLIS = 1_000_000;
  static final long SECONDS = 1000 * MILLIS;

  /** The kinds of subscriber. */
  public enum Mode {
    /** Instances share the work, and the broker holds the retries. */
    GROUP,
    /** One instance works, on each key in order, and retries in place. */
    ORDERED,
    /** It has a queue of its own, and no retries. */
    BROADCAST
  }

  boolean ordered() {
    return mode == Mode.ORDERED;
  }
}
