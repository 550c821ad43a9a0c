package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQObjectClosedException;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a queue past messages that the broker cannot convert for a JMS client.
 *
 * <p>The broker answers such a message by removing the consumer, and parks it after ten deliveries.
 * But first it sends that consumer the next healthy message, whatever the window, and counts a
 * delivery against that one too. Simply consuming again would get both parked. So this uses up the
 * deliveries with consumers of its own, each of which filters out the healthy messages that the
 * earlier ones were sent.
 */
final class Unconvertible {
  private static final Logger LOG = LoggerFactory.getLogger(Unconvertible.class);
  private static final int MOST_ROUNDS = 100;
  private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long PATIENCE_MILLIS = 500;

  private final JmsConnection connection;
  private final Set<String> suspects = ConcurrentHashMap.newKeySet();

  Unconvertible(JmsConnection connection) {
    this.connection = connection;
  }

  /** Notes that the broker has closed a consumer of this queue. */
  void suspect(String queue) {
    suspects.add(queue);
  }

  void clearIfSuspected(String queue) throws BrokerException {
    if (suspects.remove(queue)) {
      try (JmsSession session = connection.session()) {
        Errors.run(() -> clear(session, queue));
      }
    }
  }

  private static void clear(JmsSession session, String queue) throws ActiveMQException {
    session.core().start();
    Map<Long, ClientMessage> spared = new HashMap<>();
    long start = System.nanoTime();
    for (int round = 0; round < MOST_ROUNDS && System.nanoTime() - start < LONGEST_NANOS; round++) {
      ClientConsumer probe = session.consumer(
          queue, spared.isEmpty() ? null : "NOT " + Selectors.anyOf(spared.values()), 0);
      ClientMessage healthy = receive(probe);
      if (!isRemoved(probe)) {
        return;
      }
      if (round == 0) {
        LOG.warn(
            "The queue {} holds a message that the broker cannot convert for a JMS client, such as an"
                + " AMQP 1.0 message with a timestamp among its application properties. The broker"
                + " logs AMQ222151 and will park it in its own dead-letter queue. Have the producer"
                + " send such properties as text",
            queue);
      }
      if (healthy != null && spared.put(healthy.getMessageID(), healthy) != null) {
        // The filter misses this message, so more rounds would only get it parked.
        return;
      }
    }
  }

  private static @Nullable ClientMessage receive(ClientConsumer probe) throws ActiveMQException {
    try {
      return probe.receive(PATIENCE_MILLIS);
    } catch (ActiveMQObjectClosedException e) {
      return null;
    }
  }

  private static boolean isRemoved(ClientConsumer probe) {
    for (int waited = 0; waited < PATIENCE_MILLIS && !probe.isClosed(); waited++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    return probe.isClosed();
  }
}
