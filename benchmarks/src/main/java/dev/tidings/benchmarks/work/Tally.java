package dev.tidings.benchmarks.work;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Accounts for each message of one round: it must be confirmed, and handled by every group. */
final class Tally {
  private final int first;
  private final int messages;
  private final List<BitSet> seen;
  private final int[] unhandled;
  private final AtomicInteger unconfirmed;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /** The groups that are not through, and one for the confirmations. */
  private final AtomicInteger awaited;

  /** Expects so many messages, numbered from the first. */
  Tally(int first, int messages, int groups) {
    this.first = first;
    this.messages = messages;
    seen = Stream.generate(BitSet::new).limit(groups).toList();
    unhandled = new int[groups];
    Arrays.fill(unhandled, messages);
    unconfirmed = new AtomicInteger(messages);
    awaited = new AtomicInteger(groups + 1);
  }

  int messages() {
    return messages;
  }

  void confirmed(int count) {
    if (unconfirmed.addAndGet(-count) == 0) {
      arrive();
    }
  }

  void failed(Throwable failure) {
    ended.completeExceptionally(failure);
  }

  /**
   * Takes a message from a handler, and says whether it was its group's last. A duplicate never
   * counts.
   */
  boolean handled(int group, int number) {
    BitSet own = seen.get(group);
    synchronized (own) {
      if (number < first || own.get(number - first)) {
        return false;
      }
      own.set(number - first);
      if (--unhandled[group] > 0) {
        return false;
      }
    }
    arrive();
    return true;
  }

  private void arrive() {
    if (awaited.decrementAndGet() == 0) {
      ended.complete(true);
    }
  }

  void awaitEnd() throws InterruptedException, ExecutionException {
    try {
      ended.get(2, TimeUnit.MINUTES);
    } catch (TimeoutException e) {
      throw new IllegalStateException(
          unconfirmed + " messages were never confirmed, and "
              + Arrays.stream(unhandled).sum() + " never handled",
          e);
    }
  }
}
