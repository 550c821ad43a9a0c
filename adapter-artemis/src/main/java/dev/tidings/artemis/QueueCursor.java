package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Message;
import dev.tidings.spi.Received;
import dev.tidings.spi.Sender;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.jspecify.annotations.Nullable;

/**
 * Reads a side queue, and then whatever the broker has parked for the same group.
 *
 * <p>Removing some means consuming them all, and holding those that stay. A paging broker stops
 * delivering once too much is held, so past a few megabytes those that stay are sent round to the
 * back of the queue instead, in their order.
 */
final class QueueCursor implements Cursor {
  private static final int PAGE_BYTES = 4 << 20;
  private static final long PATIENCE_MILLIS = 20_000;

  /** Opens a sender to the queue. */
  interface Senders {
    Sender open(Consumer<BrokerException> broken) throws BrokerException;
  }

  private record Copy(Message message, CompletableFuture<Optional<BrokerException>> outcome)
      implements Sender.Outgoing {
    @Override
    public Duration delay() {
      return Duration.ZERO;
    }

    @Override
    public void confirmed() {
      outcome.complete(Optional.empty());
    }

    @Override
    public void refused(BrokerException cause) {
      outcome.complete(Optional.of(cause));
    }
  }

  private final JmsSession session;
  private final String queue;
  private final boolean removing;
  private final @Nullable BrokersDeadLetters brokers;
  private final Senders senders;
  private final List<Received> kept = new ArrayList<>();
  private final List<Copy> copies = new CopyOnWriteArrayList<>();

  private long left;
  private @Nullable ClientConsumer own;
  private @Nullable Sender sender;
  private List<Received> page = List.of();

  /**
   * Creates one, which closes the session when it is closed.
   *
   * @param count how many messages of the queue to read
   */
  QueueCursor(
      JmsSession session,
      String queue,
      long count,
      boolean removing,
      @Nullable BrokersDeadLetters brokers,
      Senders senders) {
    this.session = session;
    this.queue = queue;
    this.left = count;
    this.removing = removing;
    this.brokers = brokers;
    this.senders = senders;
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    page = Errors.call(() -> read(most));
    return page;
  }

  private List<Received> read(int most) throws ActiveMQException, IOException, BrokerException {
    List<Received> next = new ArrayList<>();
    for (long bytes = 0; next.size() < most && bytes < PAGE_BYTES; ) {
      ClientMessage message = left > 0 ? nextOwn() : brokers != null ? brokers.next() : null;
      if (message == null) {
        break;
      }
      Received received = Incoming.read(message);
      next.add(received);
      bytes += Incoming.weight(received);
    }
    return next;
  }

  /** A browser has no reliable end, so this reads up to the count. */
  private ClientMessage nextOwn() throws ActiveMQException, BrokerException {
    if (own == null) {
      own = session.reader(queue, null, !removing);
    }
    ClientMessage message = own.receive(PATIENCE_MILLIS);
    if (message == null) {
      throw BrokerException.refused(
          left + " messages of " + queue
              + " were taken by someone else during the reading; try again",
          null);
    }
    left--;
    return message;
  }

  @Override
  public void remove(List<Received> messages) throws BrokerException {
    acknowledge(messages);
    Set<Object> removed = messages.stream().map(Received::tag).collect(Collectors.toSet());
    page.stream().filter(message -> !removed.contains(message.tag())).forEach(kept::add);
    if (!kept.isEmpty()
        && (sender != null || kept.stream().mapToLong(Incoming::weight).sum() > PAGE_BYTES)) {
      sendToBack();
      acknowledge(kept);
      kept.clear();
    }
  }

  private void sendToBack() throws BrokerException {
    if (sender == null) {
      sender = senders.open(cause -> copies.forEach(copy -> copy.refused(cause)));
    }
    copies.addAll(kept.stream()
        .map(message -> new Copy(message.message(), new CompletableFuture<>()))
        .toList());
    sender.send(copies);
    var silence = Optional.of(BrokerException.unreachable("the broker did not answer", null));
    for (Copy copy : copies) {
      Optional<BrokerException> error = copy.outcome()
          .completeOnTimeout(silence, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
          .join();
      if (error.isPresent()) {
        throw error.get();
      }
    }
    copies.clear();
  }

  private void acknowledge(List<Received> messages) throws BrokerException {
    Errors.run(() -> {
      for (Received message : messages) {
        Incoming.tag(message).individualAcknowledge();
      }
      // The session has no transaction. This writes the acknowledgements, and waits for them.
      session.core().commit();
    });
  }

  @Override
  public void close() {
    if (sender != null) {
      sender.close();
    }
    session.close();
  }
}
