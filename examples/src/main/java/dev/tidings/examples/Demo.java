package dev.tidings.examples;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** What a demonstration needs and a service does not: an end. */
public final class Demo {
  private Demo() {}

  /** Waits for subscribers to catch up, for a minute at most. */
  public static void waitUntil(BooleanSupplier condition) throws InterruptedException {
    Instant limit = Instant.now().plus(Duration.ofMinutes(1));
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(limit)) {
        throw new IllegalStateException("The messages did not arrive within a minute");
      }
      Thread.sleep(10);
    }
  }
}
