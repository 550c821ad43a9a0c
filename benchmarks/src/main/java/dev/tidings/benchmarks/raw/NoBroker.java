package dev.tidings.benchmarks.raw;

import dev.tidings.benchmarks.work.Flow;
import dev.tidings.benchmarks.work.Setup;
import java.util.Iterator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The handlers alone, on a pool of threads: the most that any framework could do with slow ones.
 */
public final class NoBroker extends Flow {
  private final ExecutorService workers;

  /** Starts the pool. */
  public NoBroker(Setup setup) {
    super(setup);
    workers = Executors.newFixedThreadPool(work.concurrency());
  }

  @Override
  protected void publish(Iterator<Object> payloads) {
    payloads.forEachRemaining(payload -> {
      workers.execute(() -> handle(0, payload));
      confirmed(1);
    });
  }

  @Override
  public void stop() {
    workers.shutdown();
  }
}
