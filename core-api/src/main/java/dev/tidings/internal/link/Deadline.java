package dev.tidings.internal.link;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A moment to stop waiting.
 *
 * @param time by {@link #now()}
 */
public record Deadline(long time) {
  private static final long ORIGIN = System.nanoTime();

  /** Returns the nanoseconds since a fixed moment in the past, which compare as plain numbers. */
  public static long now() {
    return System.nanoTime() - ORIGIN;
  }

  /** Gives the moment so long from now. */
  public static Deadline in(Duration time) {
    return new Deadline(now() + time.toNanos());
  }

  /** Gives the nanoseconds left, which are zero or less once it has passed. */
  public long nanosLeft() {
    return time - now();
  }

  /** Whether it has passed. */
  public boolean passed() {
    return nanosLeft() <= 0;
  }

  /**
   * Waits on a monitor that the caller holds, and says whether the condition came true in time and
   * uninterrupted.
   */
  public boolean await(Object monitor, BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        if (passed()) {
          return false;
        }
        TimeUnit.NANOSECONDS.timedWait(monitor, nanosLeft());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
