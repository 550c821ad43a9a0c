package dev.tidings.internal.link;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The background threads of one bus. They are daemons, and end when idle. */
public final class Threads implements Executor, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

  private final ExecutorService pool = Executors.newCachedThreadPool(named("tidings-io"));
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(named("tidings-timer"));

  /** Gives a factory of numbered daemon threads. */
  public static ThreadFactory named(String name) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(task, name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Runs a task that may block, on a thread of its own. Does nothing once closed. */
  @Override
  public void execute(Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException closed) {
      // Whatever the task would have tended has been closed too.
    }
  }

  /** Like {@link #execute}, after a delay. */
  public void after(Duration delay, Runnable task) {
    try {
      var unused = timer.schedule(() -> execute(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      // As above.
    }
  }

  /** Returns an executor that runs its tasks one after another, and holds no thread while idle. */
  public Executor serial() {
    return new SerialExecutor(this);
  }

  /** Repeats a task that never blocks, until closed. */
  public void every(Duration period, Runnable task) {
    Runnable surviving = () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        // Throwing would cancel every later run.
        LOG.error("A periodic task failed", e);
      }
    };
    var unused = timer.scheduleWithFixedDelay(
        surviving, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    pool.shutdown();
  }
}
