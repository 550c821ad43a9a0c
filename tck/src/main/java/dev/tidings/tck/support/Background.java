package dev.tidings.tck.support;

import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ThrowingRunnable;

/** Runs work that blocks, which would starve a shared pool. */
public final class Background {
  private Background() {}

  /** Starts the work on a daemon thread of its own. */
  public static CompletableFuture<Void> run(ThrowingRunnable work) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Thread thread = new Thread(() -> {
      try {
        work.run();
        done.complete(null);
      } catch (Throwable e) {
        done.completeExceptionally(e);
      }
    });
    thread.setDaemon(true);
    thread.start();
    return done;
  }
}
