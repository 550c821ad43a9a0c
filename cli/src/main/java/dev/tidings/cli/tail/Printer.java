package dev.tidings.cli.tail;

import dev.tidings.Delivery;
import dev.tidings.Subscription;
import dev.tidings.Topic;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The handler of {@code tail}. Returning from it settles a group's message, and throwing spends one
 * of its attempts. So for a message that it did not print it does neither until the bus has closed,
 * by when the broker has the message back as it was.
 */
final class Printer implements Topic.DeliveryHandler<String>, AutoCloseable {
  private final long wanted;
  private final boolean consuming;
  private final BiConsumer<String, Delivery> output;
  private final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final AtomicLong printed = new AtomicLong();
  private volatile long lastPrinted;
  private volatile @Nullable RuntimeException failure;

  Printer(long wanted, boolean consuming, BiConsumer<String, Delivery> output) {
    this.wanted = wanted;
    this.consuming = consuming;
    this.output = output;
  }

  /** Prints until there are enough messages, the output fails or the time is up. */
  void run(Subscription started, Duration timeout, Duration idle) throws InterruptedException {
    long start = System.nanoTime();
    lastPrinted = start;
    subscription.complete(started);
    long left;
    do {
      long now = System.nanoTime();
      left = Math.min(timeout.toNanos() - (now - start), idle.toNanos() - (now - lastPrinted));
    } while (left > 0 && !ended.await(left, TimeUnit.NANOSECONDS));
  }

  /** Gives how many were printed, or throws what stopped the printing. */
  long printed() {
    RuntimeException stoppedBy = failure;
    if (stoppedBy != null) {
      throw stoppedBy;
    }
    return printed.get();
  }

  @Override
  public void handle(String body, Delivery delivery) throws InterruptedException {
    if (!print(body, delivery, subscription.join()) && consuming) {
      closed.await();
      throw new IllegalStateException("the message was not printed");
    }
  }

  private synchronized boolean print(String body, Delivery delivery, Subscription source) {
    if (ended.getCount() == 0) {
      return false;
    }
    try {
      output.accept(body, delivery);
      lastPrinted = System.nanoTime();
      printed.incrementAndGet();
    } catch (RuntimeException e) {
      failure = e;
    }
    if (failure != null || printed.get() == wanted) {
      source.pause();
      ended.countDown();
    }
    return failure == null;
  }

  /** Lets go of the handlers. The bus must have closed. */
  @Override
  public void close() {
    subscription.cancel(false);
    closed.countDown();
  }
}
