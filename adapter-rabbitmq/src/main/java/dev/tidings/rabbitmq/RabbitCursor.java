package dev.tidings.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a queue by holding its messages unacknowledged. Closing gives them back, in their order.
 *
 * <p>A consumer holds only so many, so another is added whenever all are full.
 */
final class RabbitCursor implements Cursor {
  private static final int PREFETCH = 1000;
  private static final long BUFFER_BYTES = 8 << 20;
  private static final long QUIET_MILLIS = 2000;

  private final Wire wire;
  private final com.rabbitmq.client.Channel channel;
  private final String queue;
  private final Deque<Received> buffer = new ArrayDeque<>();

  private long buffered;
  private int left;

  /** How many more messages the consumers will be sent. */
  private int credit;

  private boolean closed;

  RabbitCursor(Wire wire, String queue, int count) throws BrokerException {
    this.wire = wire;
    this.queue = queue;
    this.left = count;
    try {
      channel = wire.channel();
      channel.basicQos(PREFETCH);
    } catch (IOException | ShutdownSignalException e) {
      wire.close();
      throw Errors.of(e);
    }
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> page = new ArrayList<>();
    long bytes = 0;
    try {
      while (left > 0 && page.size() < most && bytes < BUFFER_BYTES) {
        if (credit == 0) {
          credit = PREFETCH;
          channel.basicConsume(
              queue,
              false,
              (tag, got) ->
                  add(Messages.received(got.getEnvelope(), got.getProperties(), got.getBody())),
              tag -> {});
        }
        Received next = poll();
        if (next != null) {
          page.add(next);
          bytes += next.message().body().length;
          credit--;
          left--;
        } else if (channel.queueDeclarePassive(queue).getMessageCount() == 0 && isEmpty()) {
          throw BrokerException.refused(
              left + " messages of " + queue
                  + " were taken by someone else during the reading; try again",
              null);
        }
      }
      return page;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw BrokerException.unreachable("interrupted", e);
    }
  }

  private synchronized void add(Received message) {
    buffer.add(message);
    buffered += message.message().body().length;
    notifyAll();
    try {
      while (buffered > BUFFER_BYTES && !closed) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (closed) {
      buffer.clear();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Waking early only makes the caller ask the broker.
  private synchronized @Nullable Received poll() throws InterruptedException {
    if (buffer.isEmpty()) {
      wait(QUIET_MILLIS);
    }
    Received next = buffer.poll();
    if (next != null) {
      buffered -= next.message().body().length;
      notifyAll();
    }
    return next;
  }

  private synchronized boolean isEmpty() {
    return buffer.isEmpty();
  }

  @Override
  public void remove(List<Received> messages) throws BrokerException {
    try {
      for (Received message : messages) {
        channel.basicAck((Long) message.tag(), false);
        credit++;
      }
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    wire.close(channel);
  }
}
