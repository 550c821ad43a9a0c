package dev.tidings.cli.publish;

import static java.util.Objects.requireNonNull;

import dev.tidings.InvalidMessageException;
import dev.tidings.Receipt;
import dev.tidings.cli.shell.Exit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps many publishes under way, and enters their outcomes in the ledger in the order of the
 * input. A thread of its own does that, since the reader may be waiting for input.
 */
final class Sending implements AutoCloseable {
  private static final int MOST_UNDER_WAY = 4096;

  private final Ledger ledger;
  private final boolean keepGoing;
  private final Semaphore room = new Semaphore(MOST_UNDER_WAY);
  private final ExecutorService clerk = Executors.newSingleThreadExecutor();
  private final Thread onExit = new Thread(() -> finish(false), "tidings-publish-exit");
  private volatile boolean stopped;
  private @Nullable Exit exit;
  private boolean passedOver;

  Sending(Ledger ledger, boolean keepGoing) {
    this.ledger = ledger;
    this.keepGoing = keepGoing;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  boolean goesOn() {
    return !stopped;
  }

  /** Starts a publish, unless an earlier one has failed. */
  synchronized void send(long line, Supplier<CompletableFuture<Receipt>> publish) {
    room.acquireUninterruptibly();
    if (stopped) {
      passedOver = true;
      room.release();
      return;
    }
    CompletableFuture<Receipt> outcome = start(publish);
    clerk.execute(() -> enter(line, outcome));
  }

  private CompletableFuture<Receipt> start(Supplier<CompletableFuture<Receipt>> publish) {
    try {
      CompletableFuture<Receipt> outcome = publish.get();
      if (outcome.isCompletedExceptionally()) {
        stopped = true;
      }
      return outcome;
    } catch (InvalidMessageException e) {
      if (!keepGoing) {
        stopped = true;
      }
      return CompletableFuture.failedFuture(e);
    } catch (RuntimeException e) {
      stopped = true;
      return CompletableFuture.failedFuture(e);
    }
  }

  private void enter(long line, CompletableFuture<Receipt> outcome) {
    try {
      ledger.sent(line, outcome.join());
    } catch (CompletionException e) {
      ledger.failed(line, requireNonNull(e.getCause()));
    } finally {
      if (ledger.isHopeless()) {
        stopped = true;
      }
      room.release();
    }
  }

  /** Waits for every outcome and closes the ledger. A second call only gives the same answer. */
  Exit finish(boolean inputEnded) {
    stopped = true;
    synchronized (this) {
      if (exit == null) {
        exit = CompletableFuture.supplyAsync(() -> ledger.close(inputEnded && !passedOver), clerk)
            .join();
      }
      return exit;
    }
  }

  @Override
  public void close() {
    finish(false);
    clerk.shutdown();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException exiting) {
      // The hook is already running.
    }
  }
}
