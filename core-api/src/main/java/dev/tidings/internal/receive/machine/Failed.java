package dev.tidings.internal.receive.machine;

import org.jspecify.annotations.Nullable;

/** One failure of an attempt, for which a retry or dead letter is due. The driver adds the copy. */
public class Failed {
  /** What the handler's retry delays allow. */
  public enum Verdict {
    /** It has a retry left. */
    RETRY,
    /** The same, after a delay that the handler chose. */
    RETRY_AFTER,
    /** It has used up its retries. */
    EXHAUSTED,
    /** It had used them up before this attempt, and an outage kept it from being parked. */
    SPARED,
    /** It is never retried. */
    HOPELESS,
    /** The handler did not start, because one before it timed out. */
    UNTRIED
  }

  final @Nullable String handler;
  final Verdict verdict;
  final long delay;
  final boolean first;
  final boolean outOfMemory;

  /** Whether its next attempt is a new one, rather than this one over again. */
  boolean spent = true;

  /**
   * Creates one.
   *
   * @param handler its name; null if the message reached none
   * @param delay the next retry delay, or the last one if they are used up
   * @param first whether this was the message's first attempt
   */
  protected Failed(
      @Nullable String handler, Verdict verdict, long delay, boolean first, boolean outOfMemory) {
    this.handler = handler;
    this.verdict = verdict;
    this.delay = delay;
    this.first = first;
    this.outOfMemory = outOfMemory;
  }
}
