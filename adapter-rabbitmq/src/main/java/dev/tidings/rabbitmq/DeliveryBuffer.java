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

  synchronized void add(com.rabbitmq.client.Delivery delivery) {
    if (closed || failure != null) {
      return;
    }
    Received message =
        Messages.received(delivery.getEnvelope(), delivery.getProperties(), delivery.getBody());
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

  /** Returns the next message, or null if none comes in time. */
  synchronized @Nullable Received poll(Duration patience) throws BrokerException {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (messages.isEmpty() && failure == null && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw BrokerException.unreachable("interrupted", e);
    }
    if (failure != null) {
      throw BrokerException.refused("a temporary file cannot be written: " + failure, failure);
    }
    Received next = messages.poll();
    if (next == null) {
      return null;
    }
    Payload body = next.message().body();
    if (!body.isSpooled()) {
      bytes -= body.size();
      return next;
    }
    Payload loaded = Payload.of(body.bytes());
    body.free();
    return new Received(
        next.message().with(loaded), next.brokerId(), next.deliveries(), next.tag());
  }

  synchronized boolean isEmpty() {
    return messages.isEmpty();
  }

  synchronized void close() {
    closed = true;
    messages.forEach(message -> message.message().body().free());
    messages.clear();
  }
}
