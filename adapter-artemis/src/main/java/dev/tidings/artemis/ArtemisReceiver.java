package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import java.util.List;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.core.client.impl.ClientConsumerInternal;
import org.apache.activemq.artemis.core.client.impl.ClientSessionInternal;

/**
 * Consumes one queue. The broker's window is in bytes and ignores acknowledgements, so a thread of
 * ours fetches only while the listener has room.
 */
final class ArtemisReceiver implements Receiver {
  private final ClientSession session;
  private final ClientConsumer consumer;
  private final QueueConfiguration queue;
  private volatile boolean stopped;

  /** Opens a queue, creating it first if it is temporary. */
  ArtemisReceiver(
      ClientSession session, QueueConfiguration queue, int bufferBytes, Listener listener)
      throws BrokerException {
    this.session = session;
    this.queue = queue;
    try {
      consumer = Errors.call(() -> {
        if (queue.isTemporary()) {
          session.createQueue(queue);
        }
        ClientConsumer opened =
            session.createConsumer(queue.getName(), null, bufferBytes, -1, false);
        session.start();
        return opened;
      });
    } catch (BrokerException e) {
      ArtemisWire.close(session);
      throw e;
    }
    Thread thread = new Thread(() -> fetch(listener), "tidings-artemis-" + queue.getName());
    thread.setDaemon(true);
    thread.start();
  }

  private void fetch(Listener listener) {
    try {
      while (true) {
        listener.awaitRoom();
        ClientMessage message = consumer.receive();
        if (message == null) {
          // This is the only sign of a deleted queue.
          throw BrokerException.unreachable(
              "the queue " + queue.getName() + " was deleted, or the connection lost", null);
        }
        listener.onMessage(Messages.received(message));
      }
    } catch (ActiveMQException | BrokerException | RuntimeException | Error e) {
      if (!stopped) {
        listener.onClosed(Errors.of(e));
      }
    }
  }

  @Override
  public synchronized void acknowledge(List<Received> oldest, List<Received> others)
      throws BrokerException {
    Errors.run(() -> {
      // The client makes one acknowledgement of these, unless priorities have changed the order of
      // arrival.
      for (Received message : oldest) {
        ((ClientMessage) message.tag()).acknowledge();
      }
      ((ClientConsumerInternal) consumer).flushAcks();
      for (Received message : others) {
        ((ClientMessage) message.tag()).individualAcknowledge();
      }
    });
  }

  @Override
  public synchronized void stop() {
    stopped = true;
    try {
      // At the broker alone, so that what this client has buffered is still handed over.
      ((ClientSessionInternal) session).getSessionContext().sessionStop();
    } catch (ActiveMQException | RuntimeException e) {
      // Then it has stopped already.
    }
  }

  @Override
  public synchronized void close() {
    stopped = true;
    if (queue.isTemporary()) {
      try {
        consumer.close();
        session.deleteQueue(queue.getName());
      } catch (ActiveMQException | RuntimeException e) {
        // The broker deletes it along with the connection.
      }
    }
    ArtemisWire.close(session);
  }
}
