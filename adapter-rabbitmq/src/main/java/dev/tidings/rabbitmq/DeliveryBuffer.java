package dev.tidings.rabbitmq;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Payload;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hands deliveries from the thread that reads a socket to one that pulls them. RabbitMQ drops a
 * connection that is not read, so what does not fit in memory waits in temporary files.
 */
final class DeliveryBuffer {
  static final long MOST_BYTES = 8 << 20;

  private final Deque<Received> messages = new ArrayDeque<>();
  private long bytes;
  private long meanBytes;
  private @Nullable IOException failure;
  private boolean closed;

  synchronized void add(com.rabbitmq.client.Delivery delivery, boolean direct) {
    if (closed || failure != null) {
      return;
    }
    Received message = Messages.received(
        delivery.getEnvelope(), delivery.getProperties(), delivery.getBody(), direct);
    int size = delivery.getBody().length;
    meanBytes = meanBytes == 0 ? size + 1 : (7 * meanBytes + size + 7) / 8;
    try {
      if (bytes > 0 && bytes + size > MOST_BYTES) {
        messages.add(message.spooled());
      } else {
        messages.add(message);
        bytes += size;
      }
    } catch (IOException e) {
      failure = e;
    }
    notifyAll();
  }

  /** Returns how many messages like the latest fit in memory, up to a limit. */
  synchronized int fitting(int most) {
    return (int) Math.max(1, Math.min(most, MOST_BYTES / Math.max(1, meanBytes)));
  }

  /** Waits until it holds so many messages, and returns whether they came in time. */
  synchronized boolean await(int count, Duration patience) throws BrokerException {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (messages.size() < count && failure == null && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw BrokerException.unreachable("interrupted", e);
    }
    if (failure != null) {
      throw BrokerException.refused("a temporary file cannot be written: " + failure, failure);
    }
    return messages.size() >= count;
  }

  /** Returns the next message, or null if none comes in time. */
  synchronized @Nullable Received poll(Duration patience) throws BrokerException {
    if (!await(1, patience)) {
      return null;
    }
    Received next = messages.remove();
    Payload body = next.message().body();
    if (!body.isSpooled()) {
      bytes -= body.size();
      return next;
    }
    Payload loaded = Payload.of(body.bytes());
    body.free();
    return new Received(next.message().with(loaded), next.deliveries(), next.tag());
  }

  synchronized int size() {
    return messages.size();
  }

  synchronized void close() {
    closed = true;
    messages.forEach(message -> message.message().body().free());
    messages.clear();
  }
}
