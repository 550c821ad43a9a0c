package dev.tidings.internal.link;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double up to two seconds, with jitter so that instances do not all return at once. */
public final class Backoff {
  private static final long FIRST_MILLIS = 50;
  private static final long LONGEST_MILLIS = 2000;

  private long millis = FIRST_MILLIS;

  /** Gives the next wait. */
  public synchronized Duration next() {
    long wait = ThreadLocalRandom.current().nextLong(millis / 2, millis + 1);
    millis = Math.min(millis * 2, LONGEST_MILLIS);
    return Duration.ofMillis(wait);
  }

  /** Starts again from the shortest. */
  public synchronized void reset() {
    millis = FIRST_MILLIS;
  }
}
