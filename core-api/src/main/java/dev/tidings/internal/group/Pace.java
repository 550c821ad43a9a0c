package dev.tidings.internal.group;

import dev.tidings.TidingsException;
import java.util.concurrent.TimeUnit;

/** Spaces out steps to a rate, without making up for lost time in a burst. */
final class Pace {
  private final long gapNanos;
  private long next = System.nanoTime();

  Pace(double perSecond) {
    this.gapNanos = (long) (TimeUnit.SECONDS.toNanos(1) / perSecond);
  }

  void awaitTurn() {
    long now = System.nanoTime();
    // Sleeps overshoot, so a little lateness is made up; more is not.
    next = Math.max(next - now, -TimeUnit.MILLISECONDS.toNanos(10)) + now;
    try {
      TimeUnit.NANOSECONDS.sleep(next - now);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidingsException(
          "Interrupted; the dead letters not yet taken stay where they are", e);
    }
    next += gapNanos;
  }
}
