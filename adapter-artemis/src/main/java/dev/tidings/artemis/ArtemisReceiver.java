package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.jspecify.annotations.Nullable;

/**
 * Receives from one queue through one {@link QueueConsumer} after another, since a consumer can
 * neither change its read-ahead nor give messages back without closing.
 */
final class ArtemisReceiver implements Receiver {
  private static final long WATCH_MILLIS = 200;

  private final JmsConnection connection;
  private final String queue;
  private final Listener listener;
  private final Unconvertible unconvertible;
  private final Errors.Step onClose;
  private final Future<?> watch;
  private final List<KeptMessages> kept = new ArrayList<>();
  private volatile @Nullable QueueConsumer live;
  private int windowMessages;

  /**
   * Creates one that gets nothing until it is resized.
   *
   * @param onClose run last when it closes
   */
  ArtemisReceiver(
      JmsConnection connection,
      String queue,
      Listener listener,
      Unconvertible unconvertible,
      ScheduledExecutorService timer,
      Errors.Step onClose) {
    this.connection = connection;
    this.queue = queue;
    this.listener = listener;
    this.unconvertible = unconvertible;
    this.onClose = onClose;
    this.watch = timer.scheduleWithFixedDelay(
        this::watch, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void watch() {
    QueueConsumer consumer = live;
    if (consumer != null && consumer.isClosed() && consumer.detach()) {
      listener.onClosed(closed());
    }
  }

  private BrokerException closed() {
    return BrokerException.unreachable(
        "the queue " + queue + " was deleted, its consumer removed, or the connection lost", null);
  }

  private void requireOpen(QueueConsumer consumer) throws BrokerException {
    if (consumer.isClosed()) {
      throw closed();
    }
  }

  @Override
  public void acknowledge(List<Received> messages) throws BrokerException {
    for (KeptMessages earlier : kept) {
      messages.forEach(message -> earlier.finish(Incoming.tag(message)));
    }
    settleKept();
    QueueConsumer consumer = live;
    if (consumer != null) {
      requireOpen(consumer);
      consumer.acknowledge(messages);
      consumer.limit(room(windowMessages));
      connection.flush();
    }
  }

  private void settleKept() throws BrokerException {
    for (int i = kept.size() - 1; i >= 0; i--) {
      if (kept.get(i).running() == 0) {
        kept.remove(i).settle();
      }
    }
  }

  /** Returns how much of a window is left for the live consumer. */
  private int room(int messages) {
    int room = messages;
    for (KeptMessages earlier : kept) {
      room -= earlier.running();
    }
    return Math.max(0, room);
  }

  @Override
  public boolean resize(Window window) throws BrokerException {
    int room = room(window.messages());
    QueueConsumer consumer = live;
    if (consumer != null) {
      requireOpen(consumer);
    }
    if (consumer == null
        || consumer.readAheadBytes() != window.readAheadBytes()
        || !consumer.limit(room)) {
      if (consumer != null && !consumer.detachIfEmpty()) {
        return false;
      }
      retire(Set.of());
      unconvertible.clearIfSuspected(queue);
      QueueConsumer next = new QueueConsumer(
          connection.transactedSession(), queue, window.readAheadBytes(), listener);
      live = next;
      next.limit(room);
    }
    windowMessages = window.messages();
    return true;
  }

  @Override
  public void giveBack(List<Received> keep) throws BrokerException {
    Set<ClientMessage> tags = keep.stream().map(Incoming::tag).collect(Collectors.toSet());
    kept.forEach(earlier -> earlier.retain(tags));
    retire(tags);
    settleKept();
  }

  /** Closes the live consumer, if there is one. */
  private void retire(Set<ClientMessage> keep) throws BrokerException {
    QueueConsumer consumer = live;
    if (consumer == null) {
      return;
    }
    live = null;
    List<ClientMessage> messages = List.of();
    try {
      consumer.detach();
      if (consumer.isClosed()) {
        unconvertible.suspect(queue);
      } else {
        messages = consumer.closeKeeping(keep);
      }
    } finally {
      if (messages.isEmpty()) {
        consumer.session().close();
      } else {
        kept.add(new KeptMessages(connection, consumer.session(), queue, messages));
      }
    }
  }

  @Override
  public boolean ping() throws BrokerException {
    QueueConsumer consumer = live;
    if (consumer == null) {
      return false;
    }
    // There is nothing to commit, but only a broker that still has the session answers.
    Errors.run(consumer.session().jms()::commit);
    requireOpen(consumer);
    return true;
  }

  @Override
  public void close() {
    if (!watch.cancel(false)) {
      return;
    }
    QueueConsumer consumer = live;
    if (consumer != null) {
      consumer.detach();
    }
    Background.close(() -> {
      try {
        giveBack(List.of());
      } finally {
        onClose.run();
      }
    });
  }
}
