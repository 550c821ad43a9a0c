package dev.tidings.internal.link;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks in order, on a thread that it borrows while it has any. */
final class SerialExecutor implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(SerialExecutor.class);

  private final Executor pool;
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private boolean running;

  SerialExecutor(Executor pool) {
    this.pool = pool;
  }

  @Override
  public synchronized void execute(Runnable task) {
    tasks.add(task);
    if (!running) {
      pool.execute(this::drain);
      running = true;
    }
  }

  private void drain() {
    for (Runnable task = next(); task != null; task = next()) {
      try {
        task.run();
      } catch (Throwable e) {
        report(e);
      }
    }
  }

  private static void report(Throwable error) {
    try {
      LOG.error("A background task failed", error);
    } catch (Throwable again) {
      // Out of memory, most likely. The other tasks must still run.
    }
  }

  private synchronized @Nullable Runnable next() {
    running = !tasks.isEmpty();
    return tasks.poll();
  }
}
