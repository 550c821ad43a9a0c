package dev.tidings.rabbitmq;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hands deliveries from the thread that reads a socket to one that pulls them, and holds the socket
 * back when full.
 */
final class Inbox {
  static final long MOST_BYTES = 8 << 20;

  private final Deque<Received> messages = new ArrayDeque<>();
  private long bytes;
  private boolean closed;

  synchronized void add(com.rabbitmq.client.Delivery delivery) {
    if (closed) {
      return;
    }
    messages.add(
        Messages.received(delivery.getEnvelope(), delivery.getProperties(), delivery.getBody()));
    bytes += delivery.getBody().length;
    notifyAll();
    try {
      while (bytes > MOST_BYTES && !closed) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Gives the next message, or null if none comes in time. */
  synchronized @Nullable Received poll(Duration patience) throws BrokerException {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (messages.isEmpty() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw BrokerException.unreachable("interrupted", e);
    }
    Received next = messages.poll();
    if (next != null) {
      bytes -= next.message().body().length;
      notifyAll();
    }
    return next;
  }

  synchronized boolean isEmpty() {
    return messages.isEmpty();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
