package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Consumes one queue on an AMQP channel of its own.
 *
 * <p>A consumer's prefetch is fixed, so a new window takes a new consumer. What the cancelled one
 * holds stays on the channel, and counts towards the window. A message that is on its way to a
 * cancelled consumer goes back to the queue, and may be overtaken. So a change waits until the
 * consumer is full or idle, unless it already holds too much.
 */
final class RabbitReceiver implements Receiver {
  /** How the window may change. */
  enum Resizing {
    /**
     * Never. What comes back to a queue waits behind what came back before it, so an ordered group
     * keeps its order only by taking all of that at once. Cancelling would also pass on the turn.
     */
    FIXED,
    /** It is never exceeded. */
    EXACT,
    /** Quick handlers may hold an old window beside the new one for a moment. */
    LOOSE
  }

  /** A generous time for the broker to store one acknowledgement. */
  private static final long ACK_NANOS = 5_000_000;

  private static final long QUICK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final com.rabbitmq.client.Channel channel;
  private final String queue;
  private final @Nullable String ownExchange;
  private final Resizing resizing;
  private final Listener listener;
  private final Runnable afterClose;

  /** When each unacknowledged delivery came, by its tag. */
  private final Map<Long, Long> held = new LinkedHashMap<>();

  private long lastTag;
  private long lastArrival = System.nanoTime() - QUICK_NANOS;

  /** The deliveries up to this tag came through cancelled consumers, which hold so many still. */
  private long lastOldTag;

  private int heldByOld;
  private @Nullable String consumer;
  private int window;
  private int prefetch;
  private long acksThroughAt = System.nanoTime();

  /**
   * Opens one.
   *
   * @param ownExchange the exchange of its group, if it has one
   * @param afterClose frees what it alone used, also if it cannot be opened
   */
  RabbitReceiver(
      Wire wire,
      String queue,
      @Nullable String ownExchange,
      Resizing resizing,
      int window,
      Listener listener,
      Runnable afterClose)
      throws BrokerException {
    this.queue = queue;
    this.ownExchange = ownExchange;
    this.resizing = resizing;
    this.window = window;
    this.listener = listener;
    this.afterClose = afterClose;
    try {
      channel = wire.channel();
      consume(window);
    } catch (IOException | ShutdownSignalException e) {
      afterClose.run();
      throw Errors.of(e);
    }
    channel.addShutdownListener(signal -> {
      if (!signal.isInitiatedByApplication()) {
        listener.onClosed(Errors.of(signal));
      }
    });
  }

  private void consume(int most) throws IOException {
    if (most <= 0) {
      return;
    }
    prefetch = most;
    channel.basicQos(most);
    consumer = channel.basicConsume(queue, false, new DefaultConsumer(channel) {
      private boolean failed;

      @Override
      public void handleDelivery(
          String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        try {
          if (!failed) {
            arrived(envelope.getDeliveryTag());
            listener.onMessage(Messages.received(
                envelope, properties, body, envelope.getExchange().equals(ownExchange)));
          }
        } catch (RuntimeException | Error e) {
          // Carrying on would let a later acknowledgement cover this message.
          failed = true;
          listener.onClosed(BrokerException.of(e));
        }
      }

      @Override
      public void handleCancel(String tag) {
        listener.onClosed(BrokerException.unreachable(
            "the queue " + queue + " was deleted, or a delivery timed out", null));
      }
    });
  }

  /** Counts as a consumer of an empty queue too, for as long as it is open. */
  void attend(String emptyQueue) throws BrokerException {
    try {
      channel.basicConsume(emptyQueue, true, new DefaultConsumer(channel));
    } catch (IOException | ShutdownSignalException e) {
      close();
      throw Errors.of(e);
    }
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  private synchronized void arrived(long tag) {
    lastArrival = System.nanoTime();
    held.put(tag, lastArrival);
    lastTag = tag;
  }

  /** Whether to replace the consumer now, if so many of the old deliveries are acknowledged. */
  private synchronized boolean isDue(long oldDone) {
    boolean still =
        held.size() - heldByOld >= prefetch || System.nanoTime() - lastArrival >= QUICK_NANOS;
    if (prefetch > window) {
      return still || held.size() >= window;
    }
    return still && window - (heldByOld - oldDone) - prefetch > window / 16;
  }

  private void cancel() throws IOException {
    if (consumer != null) {
      awaitLull();
      channel.basicCancel(consumer);
    }
    consumer = null;
    prefetch = 0;
    synchronized (this) {
      lastOldTag = lastTag;
      heldByOld = held.size();
    }
  }

  /** Nothing is being acknowledged now, so the flow soon runs dry. */
  private void awaitLull() {
    long seen = -1;
    for (int waited = 0, quiet = 0; waited < 200 && quiet < 20; waited++, quiet++) {
      synchronized (this) {
        if (held.size() - heldByOld >= prefetch) {
          return;
        }
        quiet = lastTag == seen ? quiet : 0;
        seen = lastTag;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  @Override
  public void acknowledge(List<Received> messages) throws BrokerException {
    long oldDone =
        messages.stream().filter(message -> (Long) message.tag() <= lastOldTag).count();
    try {
      // Before the acknowledgements, which would give it credit again.
      boolean replace = isDue(oldDone);
      if (replace) {
        cancel();
      }
      boolean quick = settle(messages);
      if (replace) {
        consume(quick && resizing == Resizing.LOOSE ? window : window - heldByOld);
      }
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  /** Sends acknowledgements, and says whether the work was quick. */
  private boolean settle(List<Received> messages) throws IOException {
    long now = System.nanoTime();
    Set<Long> tags = tags(messages);
    long run = 0;
    boolean quick = true;
    synchronized (this) {
      for (Received message : messages) {
        heldByOld -= (Long) message.tag() <= lastOldTag ? 1 : 0;
        quick &= now - held.getOrDefault((Long) message.tag(), now) < QUICK_NANOS;
      }
      // One acknowledgement covers the oldest, up to the first that is still being worked on.
      for (Iterator<Long> oldest = held.keySet().iterator(); oldest.hasNext(); oldest.remove()) {
        long tag = oldest.next();
        if (!tags.remove(tag)) {
          break;
        }
        run = tag;
      }
      tags.forEach(held::remove);
    }
    long backlog = Math.max(0, acksThroughAt - now) + (1 + tags.size()) * ACK_NANOS;
    acksThroughAt = now + Math.min(backlog, 50 * ACK_NANOS);
    if (run > 0) {
      channel.basicAck(run, true);
    }
    for (Received message : messages) {
      if (tags.contains((Long) message.tag())) {
        channel.basicAck((Long) message.tag(), false);
      }
    }
    return quick;
  }

  private static Set<Long> tags(List<Received> messages) {
    Set<Long> tags = new HashSet<>(2 * messages.size());
    messages.forEach(message -> tags.add((Long) message.tag()));
    return tags;
  }

  @Override
  public boolean resize(Window next) throws BrokerException {
    try {
      window = resizing == Resizing.FIXED ? window : next.messages();
      if (isDue(0)) {
        cancel();
        consume(window - heldByOld);
      }
      return true;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  @Override
  public void giveBack(List<Received> keep) throws BrokerException {
    window = 0;
    try {
      cancel();
      List<Long> others;
      synchronized (this) {
        Set<Long> kept = tags(keep);
        others = new ArrayList<>(held.keySet());
        others.removeIf(kept::contains);
        others.forEach(held::remove);
        heldByOld = held.size();
      }
      long before = others.isEmpty() ? 0 : waiting();
      for (long tag : others) {
        channel.basicReject(tag, true);
      }
      // Until they are back, a new consumer would get later messages first. If other instances take
      // them meanwhile, there is no order to keep.
      for (int i = 0; i < 25 && !others.isEmpty() && waiting() < before + others.size(); i++) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  private long waiting() throws IOException {
    return channel.queueDeclarePassive(queue).getMessageCount();
  }

  @Override
  public boolean ping() throws BrokerException {
    try {
      // A queue that does not answer in time is said to have no consumer.
      return channel.queueDeclarePassive(queue).getConsumerCount() > 0;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  @Override
  public void close() {
    // Past 32 acknowledgements that the queue has not yet stored, a channel keeps the rest back,
    // and drops them if it closes. Nothing tells when they are through, so a burst is given time.
    long backlog = acksThroughAt - System.nanoTime();
    LockSupport.parkNanos(backlog > 16 * ACK_NANOS ? backlog : 0);
    Wire.close(channel);
    afterClose.run();
  }
}
