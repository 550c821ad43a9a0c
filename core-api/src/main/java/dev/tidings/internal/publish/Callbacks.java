package dev.tidings.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.tidings.PublishException;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Completes the futures that users hold, so that their callbacks never run on a broker client's
 * thread.
 *
 * <p>A callback may block, even on another publish: what it publishes itself is completed from a
 * second queue, and if it waits for anything else, its queue gets another thread.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);
  private static final int MOST_OPEN = 16_384;
  private static final int MOST_THREADS = 256;

  private static final class Room extends Semaphore {
    Room() {
      super(MOST_OPEN);
    }

    /**
     * A callback cannot wait for room, which only callbacks make. What it takes holds other
     * publishers back.
     */
    void overdraw() {
      reducePermits(1);
    }
  }

  private final CallbackQueue ordinary;
  private final CallbackQueue nested;

  /**
   * For settling what a handler's publishes held up, which may wait for a broker client's thread.
   */
  private final CallbackQueue settling;

  private final Room room = new Room();
  private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());

  Callbacks(Threads threads) {
    this.ordinary = new CallbackQueue(threads, MOST_THREADS);
    this.nested = new CallbackQueue(threads, Integer.MAX_VALUE);
    this.settling = new CallbackQueue(threads, MOST_THREADS);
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
    if (CallbackQueue.isInside()) {
      return relay(publish.get());
    }
    return acquire(deadline)
        ? admitted(publish.get())
        : relay(CompletableFuture.failedFuture(tooSlow.get()));
  }

  /** Gives the user's future for a publish that does not wait for room. */
  <T> CompletableFuture<T> relay(CompletableFuture<T> outcome) {
    room.overdraw();
    return admitted(outcome);
  }

  /**
   * Returns an outcome as extensions see it, whose code must not run on a client's thread either.
   */
  <T> CompletableFuture<T> observed(CompletableFuture<T> outcome) {
    room.overdraw();
    CompletableFuture<T> view = new CompletableFuture<>();
    // Once the bus has closed there is no thread to complete it.
    Executor completer = outcome.isDone() ? Runnable::run : settling::add;
    var unused = outcome.whenComplete((value, error) -> completer.execute(() -> {
      if (error == null) {
        view.complete(value);
      } else {
        view.completeExceptionally(error);
      }
      room.release();
    }));
    return view;
  }

  private <T> CompletableFuture<T> admitted(CompletableFuture<T> outcome) {
    boolean inside = CallbackQueue.isInside();
    PublishScope.track(outcome, settling::add);
    CompletableFuture<T> users = new CompletableFuture<>();
    // Once the bus has closed there is no thread to complete it, and no callback to run yet either.
    Executor completer =
        outcome.isCompletedExceptionally() ? Runnable::run : inside ? nested::add : ordinary::add;
    var unused = outcome.whenComplete((value, error) -> completer.execute(() -> {
      complete(users, value, error);
      room.release();
    }));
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

  void unstick() {
    ordinary.unstick();
    nested.unstick();
    settling.unstick();
  }

  /**
   * Whether every future has been completed and its callbacks have returned, apart from one that is
   * asking.
   */
  boolean isIdle() {
    return room.availablePermits() >= MOST_OPEN - (CallbackQueue.isInside() ? 1 : 0);
  }

  void close() {
    ordinary.close();
    nested.close();
    settling.close();
  }
}
