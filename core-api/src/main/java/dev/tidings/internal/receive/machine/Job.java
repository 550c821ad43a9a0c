package dev.tidings.internal.receive.machine;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work on one delivery, until it is acknowledged or given back. The driver adds the message.
 */
public class Job {
  enum State {
    /** In an ordered group, its key is not known yet. */
    UNREAD,
    /** For a worker, or for its key. */
    WAITING,
    /** A {@link Task} has it, or its start is being recorded. */
    ACTIVE,
    /** Its retries and dead letters are on their way to the broker. */
    STORING,
    /** Until a retry in place is due. */
    SLEEPING,
    DONE,
    /** The broker has it back. */
    DROPPED
  }

  /** A retry in place. */
  record Retry(Failed failure, long due) {}

  final int deliveries;
  final long bytes;
  final List<Retry> retries = new ArrayList<>(0);

  /** The handler whose retry this is, until it may no longer be put off. */
  @Nullable
  String retryOf;

  State state = State.WAITING;
  long arrivedAt;

  /** When its state last changed. */
  long since;

  /** When its first attempt began, and how long its last one took. */
  long firstStart;

  long lastRun;

  @Nullable
  String key;

  /** How many copies are not stored yet. */
  int copies;

  boolean onHeap;

  /** Whether it may be what kills the process, and so runs alone. */
  boolean suspect;

  /** Whether it has run out of memory, and so runs with nothing else in the whole bus. */
  boolean exclusive;

  /** Whether it stays with this instance for a while, so that the window is widened round it. */
  boolean kept;

  /** Whether a handler that timed out on it has not returned. */
  boolean hanging;

  /**
   * Creates one.
   *
   * @param deliveries how often the broker has handed it out, this time included
   * @param bytes about how much memory its message takes
   * @param retryOf the handler that failed on it before, if it is a retry
   */
  protected Job(int deliveries, long bytes, @Nullable String retryOf) {
    this.deliveries = deliveries;
    this.bytes = bytes;
    this.retryOf = retryOf;
  }

  /** Returns when it arrived. */
  public final long arrivedAt() {
    return arrivedAt;
  }

  /** Returns the retry in place that is due first. Those of several handlers wait side by side. */
  final @Nullable Retry nextRetry() {
    return retries.isEmpty() ? null : Collections.min(retries, comparingLong(Retry::due));
  }

  final void enter(State next, long now) {
    state = next;
    since = now;
  }
}
