package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.jspecify.annotations.Nullable;

/**
 * Reads a group's dead letters: its own queue, then whatever of the group's is in the broker's
 * {@code DLQ}.
 *
 * <p>Removing some means consuming them all, and holding those that stay. A paging broker stops
 * delivering once too much is held, so past a few megabytes those that stay are sent round to the
 * back of the queue instead, in their order.
 */
final class ArtemisCursor implements Cursor {
  static final String BROKERS_QUEUE = "DLQ";

  private static final int PAGE_BYTES = 4 << 20;
  private static final long PATIENCE_MILLIS = 20_000;

  /** A filtered queue has no count to read up to, so silence is its end. */
  private static final long QUIET_MILLIS = 500;

  private final ClientSession session;
  private final Group group;
  private final boolean removing;
  private final Errors.Call<ArtemisSender> senderSource;
  private final List<Received> kept = new ArrayList<>();

  private long left;
  private boolean brokersQueueDue;
  private boolean keptOut;
  private @Nullable ClientConsumer own;
  private @Nullable ClientConsumer brokers;
  private @Nullable ArtemisSender sender;
  private List<Received> page = List.of();

  /**
   * Makes one.
   *
   * @param count how many messages of the group's own queue to read
   */
  ArtemisCursor(
      ClientSession session,
      Group group,
      boolean removing,
      long count,
      boolean brokersToo,
      Errors.Call<ArtemisSender> senderSource) {
    this.session = session;
    this.group = group;
    this.removing = removing;
    this.left = count;
    this.brokersQueueDue = brokersToo;
    this.senderSource = senderSource;
  }

  boolean wasKeptFromBrokersQueue() {
    return keptOut;
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> next = new ArrayList<>();
    for (long bytes = 0; next.size() < most && bytes < PAGE_BYTES; ) {
      Optional<Received> message = Errors.call(() ->
          Optional.ofNullable(left > 0 ? nextOwn() : nextOfBrokers()).map(Messages::received));
      if (message.isEmpty()) {
        break;
      }
      next.add(message.get());
      bytes += weight(message.get());
    }
    page = next;
    return next;
  }

  /** A JMS QueueBrowser stops early without a word, so this reads up to the count. */
  private ClientMessage nextOwn() throws ActiveMQException, BrokerException {
    if (own == null) {
      own = open(group.deadQueue(), null);
    }
    ClientMessage message = own.receive(PATIENCE_MILLIS);
    if (message == null) {
      throw BrokerException.refused(
          left + " messages of " + group.deadQueue()
              + " were taken by someone else during the reading; try again",
          null);
    }
    left--;
    return message;
  }

  private @Nullable ClientMessage nextOfBrokers() throws ActiveMQException {
    if (brokersQueueDue && brokers == null) {
      try {
        brokers = open(
            BROKERS_QUEUE,
            "_AMQ_ORIG_QUEUE IN (" + quote(group.queue()) + ", " + quote(group.deadQueue()) + ")");
      } catch (ActiveMQSecurityException e) {
        keptOut = true;
      }
    }
    ClientMessage message =
        brokersQueueDue && brokers != null ? brokers.receive(QUIET_MILLIS) : null;
    brokersQueueDue = message != null;
    return message;
  }

  private ClientConsumer open(String queue, @Nullable String filter) throws ActiveMQException {
    ClientConsumer consumer = session.createConsumer(
        SimpleString.of(queue), SimpleString.of(filter), 1 << 20, -1, !removing);
    session.start();
    return consumer;
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  @Override
  public void remove(List<Received> messages) throws BrokerException {
    acknowledge(messages);
    Set<Received> removed = Collections.newSetFromMap(new java.util.IdentityHashMap<>());
    removed.addAll(messages);
    page.stream().filter(message -> !removed.contains(message)).forEach(kept::add);
    if (!kept.isEmpty()
        && (sender != null || kept.stream().mapToLong(ArtemisCursor::weight).sum() > PAGE_BYTES)) {
      if (sender == null) {
        sender = Errors.call(senderSource);
      }
      for (Optional<BrokerException> error :
          sender.store(kept.stream().map(Received::message).toList())) {
        if (error.isPresent()) {
          throw error.get();
        }
      }
      acknowledge(kept);
      kept.clear();
    }
  }

  private void acknowledge(List<Received> messages) throws BrokerException {
    for (Received message : messages) {
      Errors.run(((ClientMessage) message.tag())::individualAcknowledge);
    }
  }

  private static int weight(Received message) {
    return Math.max(
        ((ClientMessage) message.tag()).getEncodeSize(), message.message().body().length);
  }

  @Override
  public void close() {
    if (sender != null) {
      sender.close();
    }
    ArtemisWire.close(session);
  }
}
