package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Messages that stay ours after their consumer has closed. Artemis cannot give back some messages
 * and not others, so these are acknowledged in a transaction that stays open until they have
 * finished. If the process dies, the broker rolls it back.
 */
final class KeptMessages {
  private static final Logger LOG = LoggerFactory.getLogger(KeptMessages.class);
  private static final long QUIET_MILLIS = 500;

  private final JmsConnection connection;
  private final JmsSession session;
  private final String queue;
  private final int count;
  private final List<ClientMessage> running;
  private final List<ClientMessage> finished = new ArrayList<>();

  KeptMessages(
      JmsConnection connection, JmsSession session, String queue, List<ClientMessage> messages) {
    this.connection = connection;
    this.session = session;
    this.queue = queue;
    this.count = messages.size();
    this.running = new ArrayList<>(messages);
  }

  int running() {
    return running.size();
  }

  void finish(ClientMessage message) {
    if (running.remove(message)) {
      finished.add(message);
    }
  }

  /** Gives up the others, which go back to the broker once none is running. */
  void retain(Set<ClientMessage> keep) {
    running.retainAll(keep);
  }

  /** Ends the transaction and its session. What has not finished goes back to the broker. */
  void settle() throws BrokerException {
    try (session) {
      if (finished.size() == count) {
        Errors.run(session.jms()::commit);
      } else if (!finished.isEmpty()) {
        rollBackUnfinished();
      }
    }
  }

  /**
   * A rollback returns the finished messages too. A consumer that outranks all others waits for
   * just those, and acknowledges them.
   */
  private void rollBackUnfinished() {
    Set<Long> ids = finished.stream().map(ClientMessage::getMessageID).collect(Collectors.toSet());
    try (JmsSession second = connection.session()) {
      Errors.run(() -> {
        ClientConsumer consumer = second
            .core()
            .createConsumer(
                SimpleString.of(queue),
                SimpleString.of(Selectors.anyOf(finished)),
                Integer.MAX_VALUE,
                false);
        second.core().start();
        // The answer shows that the broker has started the consumer.
        second.core().queueQuery(SimpleString.of(queue));
        session.jms().rollback();
        for (int seen = 0; seen < count && !ids.isEmpty(); seen++) {
          ClientMessage message = consumer.receive(QUIET_MILLIS);
          if (message == null) {
            break;
          }
          if (ids.remove(message.getMessageID())) {
            message.individualAcknowledge();
          }
        }
      });
    } catch (BrokerException e) {
      LOG.debug("Finished messages of {} will be delivered again", queue, e);
    }
  }
}
