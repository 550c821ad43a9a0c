package dev.tidings.benchmarks.harness;

import dev.tidings.benchmarks.work.Contender;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Weighs a contender by forcing collections as it works, which is why such a round is not timed.
 */
final class Scales {
  private static final long EVERY_MILLIS = 200;

  private Scales() {}

  /** Gives the most heap in MiB that a new contender keeps alive during one round. */
  static double weigh(Callable<Contender> starter, int messages) throws Exception {
    long before = alive();
    Contender contender = starter.call();
    AtomicLong most = new AtomicLong();
    Runnable look = () -> most.accumulateAndGet(alive(), Math::max);
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused =
          timer.scheduleWithFixedDelay(look, EVERY_MILLIS / 2, EVERY_MILLIS, TimeUnit.MILLISECONDS);
      contender.round(messages);
      look.run();
    } finally {
      timer.shutdownNow();
    }
    contender.stop();
    return (most.get() - before) / (double) (1 << 20);
  }

  private static long alive() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
