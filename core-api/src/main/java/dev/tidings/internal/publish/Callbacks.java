package dev.tidings.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.tidings.PublishException;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Threads;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Completes the futures that users hold, so that their callbacks never run on a broker client's
 * thread.
 *
 * <p>One thread works through them in order. A callback may block, even on another publish: what it
 * publishes itself is completed on a separate thread, and if it waits for anything else in the
 * queue, {@link #unstick} adds a thread.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);
  private static final int MOST_OPEN = 16_384;
  private static final int MOST_THREADS = 256;
  private static final ThreadLocal<Boolean> INSIDE = ThreadLocal.withInitial(() -> false);

  private final Threads threads;
  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final Semaphore room = new Semaphore(MOST_OPEN);
  private final AtomicInteger working = new AtomicInteger();
  private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());
  private @Nullable Runnable lastSeenFirst;

  Callbacks(Threads threads) {
    this.threads = threads;
  }

  /**
   * Starts a publish and gives the user's future for it. Slow callbacks hold the caller back here,
   * so that they cannot fill the heap.
   *
   * @param tooSlow the failure to give if there is no room by the deadline
   */
  <T> CompletableFuture<T> relay(
      Deadline deadline,
      Supplier<CompletableFuture<T>> publish,
      Supplier<PublishException> tooSlow) {
    boolean nested = INSIDE.get();
    boolean admitted = nested || acquire(deadline);
    CompletableFuture<T> outcome =
        admitted ? publish.get() : CompletableFuture.failedFuture(tooSlow.get());
    PublishScope.track(outcome);
    CompletableFuture<T> users = new CompletableFuture<>();
    // Once the bus has closed there is no thread to complete it, and no callback to run yet either.
    boolean failedAtOnce = outcome.isCompletedExceptionally();
    if (failedAtOnce && admitted && !nested) {
      room.release();
    }
    var unused = outcome.whenComplete((value, error) -> {
      if (failedAtOnce) {
        complete(users, value, error);
      } else if (nested) {
        threads.execute(() -> inside(() -> complete(users, value, error)));
      } else {
        enqueue(() -> complete(users, value, error));
      }
    });
    return users;
  }

  private boolean acquire(Deadline deadline) {
    try {
      return room.tryAcquire() || room.tryAcquire(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private <T> void complete(CompletableFuture<T> users, T value, @Nullable Throwable error) {
    if (error == null) {
      users.complete(value);
      return;
    }
    Throwable cause =
        error instanceof CompletionException ? requireNonNull(error.getCause()) : error;
    // Nobody may ever look at the future, and a lost message must not be silent.
    long due = nextWarning.get();
    if (System.nanoTime() - due >= 0
        && nextWarning.compareAndSet(due, System.nanoTime() + TimeUnit.SECONDS.toNanos(1))) {
      LOG.warn("An asynchronous publish failed (one a second is logged): {}", cause.getMessage());
    }
    users.completeExceptionally(cause);
  }

  private void enqueue(Runnable completion) {
    queue.add(completion);
    if (working.get() == 0 && working.compareAndSet(0, 1)) {
      threads.execute(this::work);
    }
  }

  private void work() {
    inside(() -> {
      do {
        for (Runnable next = queue.poll(); next != null; next = queue.poll()) {
          room.release();
          next.run();
        }
      } while (working.decrementAndGet() == 0 && !queue.isEmpty() && working.compareAndSet(0, 1));
    });
  }

  private static void inside(Runnable completions) {
    INSIDE.set(true);
    try {
      completions.run();
    } finally {
      INSIDE.remove();
    }
  }

  /** Adds a thread if the queue has not moved since the last call. */
  void unstick() {
    Runnable first = queue.peek();
    if (first != null && first.equals(lastSeenFirst) && working.get() < MOST_THREADS) {
      working.incrementAndGet();
      threads.execute(this::work);
    }
    lastSeenFirst = first;
  }

  /**
   * Gives the callbacks that are due until the deadline to run, so that closing the bus does not
   * cut them short.
   */
  void finish(Deadline deadline) {
    int own = INSIDE.get() ? 1 : 0;
    while ((!queue.isEmpty() || working.get() > own)
        && !deadline.passed()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    for (int i = 0; i < MOST_THREADS && !queue.isEmpty(); i++) {
      working.incrementAndGet();
      threads.execute(this::work);
    }
  }
}
