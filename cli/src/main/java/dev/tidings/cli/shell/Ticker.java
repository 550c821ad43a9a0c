package dev.tidings.cli.shell;

import java.util.concurrent.TimeUnit;

/** Keeps progress to a line a second, and to none for a job that takes less. */
public final class Ticker {
  private long last = System.nanoTime();

  /** Whether a second has passed since it was made, or last said yes. */
  public boolean isDue() {
    long now = System.nanoTime();
    if (now - last < TimeUnit.SECONDS.toNanos(1)) {
      return false;
    }
    last = now;
    return true;
  }
}
