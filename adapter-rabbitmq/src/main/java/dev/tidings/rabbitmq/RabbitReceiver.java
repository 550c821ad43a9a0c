package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Consumes one queue over a connection of its own. */
final class RabbitReceiver implements Receiver {
  /** Gives the queue's name, declaring it first if it belongs to the connection. */
  interface Source {
    String queue(com.rabbitmq.client.Channel channel) throws IOException;
  }

  /** A generous time for the broker to store one acknowledgement. */
  private static final long ACK_NANOS = 5_000_000;

  private final Wire wire;
  private final com.rabbitmq.client.Channel channel;
  private final String queue;
  private final String tag;
  private final boolean ordered;
  private final int window;
  private final AtomicLong arrived = new AtomicLong();
  private final AtomicLong acknowledged = new AtomicLong();
  private volatile long acksThroughAt = System.nanoTime();

  RabbitReceiver(Wire wire, Source source, int window, boolean ordered, Listener listener)
      throws BrokerException {
    this.wire = wire;
    this.ordered = ordered;
    this.window = window;
    try {
      channel = wire.channel();
      queue = source.queue(channel);
      channel.basicQos(window);
      tag = channel.basicConsume(queue, false, consumer(channel, queue, listener));
    } catch (IOException | ShutdownSignalException e) {
      wire.close();
      throw Errors.of(e);
    }
    channel.addShutdownListener(signal -> {
      if (!signal.isInitiatedByApplication()) {
        listener.onClosed(Errors.of(signal));
      }
    });
  }

  private DefaultConsumer consumer(
      com.rabbitmq.client.Channel channel, String queue, Listener listener) {
    return new DefaultConsumer(channel) {
      @Override
      public void handleDelivery(
          String tag,
          com.rabbitmq.client.Envelope envelope,
          AMQP.BasicProperties properties,
          byte[] body) {
        try {
          arrived.incrementAndGet();
          listener.onMessage(Messages.received(envelope, properties, body));
        } catch (RuntimeException | Error e) {
          // Carrying on would let a later acknowledgement cover this message.
          listener.onClosed(BrokerException.unreachable(e.toString(), e));
        }
      }

      @Override
      public void handleCancel(String tag) {
        listener.onClosed(BrokerException.unreachable(
            "the queue " + queue + " was deleted, or a delivery timed out", null));
      }
    };
  }

  @Override
  public void acknowledge(List<Received> oldest, List<Received> others) throws BrokerException {
    acknowledged.addAndGet(oldest.size() + others.size());
    long now = System.nanoTime();
    long backlog = Math.max(0, acksThroughAt - now) + (1 + others.size()) * ACK_NANOS;
    acksThroughAt = now + Math.min(backlog, 50 * ACK_NANOS);
    try {
      if (!oldest.isEmpty()) {
        channel.basicAck((Long) oldest.get(oldest.size() - 1).tag(), true);
      }
      for (Received other : others) {
        channel.basicAck((Long) other.tag(), false);
      }
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  @Override
  public void stop() {
    // Cancelling would hand an ordered queue to the next instance while this one still holds
    // earlier messages.
    if (!ordered) {
      awaitLull();
      try {
        channel.basicCancel(tag);
      } catch (IOException | ShutdownSignalException e) {
        // Then it has stopped already.
      }
    }
  }

  /**
   * A message that is on its way when the consumer is cancelled goes back to the queue out of
   * order. Nothing is being acknowledged now, so the flow soon runs dry.
   */
  private void awaitLull() {
    long before = -1;
    for (int i = 0;
        i < 10 && arrived.get() != before && arrived.get() - acknowledged.get() < window;
        i++) {
      before = arrived.get();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  @Override
  public void close() {
    // Past 32 acknowledgements that the queue has not yet stored, a channel keeps the rest back,
    // and drops them if it closes. Nothing tells when they are through, so a burst is given time.
    long backlog = acksThroughAt - System.nanoTime();
    wire.close(channel, () -> {
      if (queue.contains(".@listener.")) {
        // If the queue went with its connection, the broker would reject the publishes that were on
        // their way to it, and every other queue would get those twice.
        channel.queueDelete(queue);
      } else {
        LockSupport.parkNanos(backlog > 16 * ACK_NANOS ? backlog : 0);
      }
    });
  }
}
