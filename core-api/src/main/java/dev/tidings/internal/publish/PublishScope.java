package dev.tidings.internal.publish;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a handler publishes without waiting, so that its message is settled only once that
 * is confirmed.
 */
public final class PublishScope {
  private static final ThreadLocal<@Nullable PublishScope> CURRENT = new ThreadLocal<>();

  /** A handler may run a replay, whose handlers have scopes of their own. */
  private final @Nullable PublishScope outer = CURRENT.get();

  private @Nullable Tracked tracked;

  /** Counts rather than lists, since one handler may publish millions. */
  private static final class Tracked {
    final AtomicLong open = new AtomicLong(1);
    final CompletableFuture<@Nullable Void> all = new CompletableFuture<>();

    void end(@Nullable Throwable error) {
      if (error != null) {
        all.completeExceptionally(error);
      } else if (open.decrementAndGet() == 0) {
        all.complete(null);
      }
    }
  }

  private PublishScope() {}

  /** Starts gathering on this thread. */
  public static PublishScope open() {
    PublishScope scope = new PublishScope();
    CURRENT.set(scope);
    return scope;
  }

  /** Whether this thread is running a handler. */
  public static boolean inHandler() {
    return CURRENT.get() != null;
  }

  /** Waits for what has been gathered so far, and goes on gathering. */
  public void await() throws ExecutionException, InterruptedException {
    CompletableFuture<@Nullable Void> gathered = take();
    if (gathered != null) {
      gathered.get();
    }
  }

  static void track(CompletableFuture<?> outcome, Executor settler) {
    PublishScope scope = CURRENT.get();
    if (scope != null) {
      Tracked tracked = scope.tracked != null ? scope.tracked : new Tracked();
      scope.tracked = tracked;
      tracked.open.incrementAndGet();
      // Once the bus has closed there is no thread to end it.
      var unused = outcome.whenCompleteAsync(
          (value, error) -> tracked.end(error), outcome.isDone() ? Runnable::run : settler);
    }
  }

  /**
   * Stops gathering. Gives a future that fails if any of the publishes does, or null if there were
   * none.
   */
  public @Nullable CompletableFuture<@Nullable Void> close() {
    CURRENT.set(outer);
    return take();
  }

  private @Nullable CompletableFuture<@Nullable Void> take() {
    Tracked gathered = tracked;
    tracked = null;
    if (gathered == null) {
      return null;
    }
    gathered.end(null);
    return gathered.all;
  }
}
