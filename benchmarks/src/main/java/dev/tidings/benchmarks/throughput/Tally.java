package dev.tidings.benchmarks.throughput;

import dev.tidings.benchmarks.work.Order;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Accounts for each message of a round: it must be both confirmed and handled. */
final class Tally {
  private final BitSet seen = new BitSet();
  private CompletableFuture<Boolean> allConfirmed = new CompletableFuture<>();
  private CompletableFuture<Boolean> allHandled = new CompletableFuture<>();
  private int next;
  private int unconfirmed;
  private int unhandled;

  /**
   * Starts a round, and gives its first number. None is used twice, so a duplicate never counts.
   */
  synchronized int begin(int messages) {
    allConfirmed = new CompletableFuture<>();
    allHandled = new CompletableFuture<>();
    unconfirmed = messages;
    unhandled = messages;
    next += messages;
    return next - messages;
  }

  /** Takes the outcome of one publish. */
  synchronized void published(@Nullable Throwable failure) {
    if (failure != null) {
      allConfirmed.completeExceptionally(failure);
    } else if (--unconfirmed == 0) {
      allConfirmed.complete(true);
    }
  }

  /** Takes one order from a handler, and says whether it was the round's last. */
  synchronized boolean handled(Order order) {
    int seq = Math.toIntExact(order.seq());
    boolean fresh = !seen.get(seq);
    seen.set(seq);
    return fresh && --unhandled == 0 && allHandled.complete(true);
  }

  void awaitEnd() throws InterruptedException, ExecutionException, TimeoutException {
    List<CompletableFuture<Boolean>> ends;
    synchronized (this) {
      ends = List.of(allConfirmed, allHandled);
    }
    for (CompletableFuture<Boolean> end : ends) {
      end.get(2, TimeUnit.MINUTES);
    }
  }
}
