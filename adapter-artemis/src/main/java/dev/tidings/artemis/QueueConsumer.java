package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;

/**
 * One consumer in a transacted session of its own, which passes messages on while the listener
 * holds fewer than a limit.
 *
 * <p>The broker's window is in bytes and ignores acknowledgements, so the flow is paused at the
 * limit. With a read-ahead, the message handler is taken away, and the client's buffer fills. With
 * none, the client asks for one more message whenever its handler returns. So the handler first
 * stops the session at the broker, at the one moment when no message can be on its way.
 */
final class QueueConsumer {
  private enum State {
    FLOWING,
    PAUSED,
    DETACHED
  }

  private final JmsSession session;
  private final ClientConsumer consumer;
  private final int readAheadBytes;
  private final Receiver.Listener listener;
  private final Set<ClientMessage> held = Collections.newSetFromMap(new IdentityHashMap<>());
  private State state = State.PAUSED;
  private int limit;

  /** Opens one with a limit of zero. */
  QueueConsumer(JmsSession session, String queue, int readAheadBytes, Receiver.Listener listener)
      throws BrokerException {
    this.session = session;
    this.readAheadBytes = readAheadBytes;
    this.listener = listener;
    try {
      consumer = Errors.call(() -> session.consumer(queue, null, readAheadBytes));
      Errors.run(
          readAheadBytes == 0
              ? () -> consumer.setMessageHandler(this::onMessage)
              : session.core()::start);
    } catch (BrokerException e) {
      session.close();
      throw e;
    }
  }

  JmsSession session() {
    return session;
  }

  int readAheadBytes() {
    return readAheadBytes;
  }

  private void onMessage(ClientMessage message) {
    try {
      deliver(Incoming.read(message));
    } catch (ActiveMQException | IOException | RuntimeException | Error e) {
      // The client would log it and go on with the next message, out of order.
      if (detach()) {
        listener.onClosed(Errors.of(e));
      }
    }
  }

  private synchronized void deliver(Received message) throws ActiveMQException {
    if (state == State.DETACHED) {
      message.message().body().free();
      return;
    }
    held.add(Incoming.tag(message));
    listener.onMessage(message);
    regulate();
  }

  private void regulate() throws ActiveMQException {
    if (state == State.FLOWING && held.size() >= limit) {
      state = State.PAUSED;
      if (readAheadBytes == 0) {
        session.core().stop();
      } else {
        consumer.setMessageHandler(null);
      }
    } else if (state == State.PAUSED && held.size() < limit) {
      state = State.FLOWING;
      if (readAheadBytes == 0) {
        session.core().start();
      } else {
        consumer.setMessageHandler(this::onMessage);
      }
    }
  }

  /** Sets the limit, unless a message beyond it has been taken, or may be on its way. */
  synchronized boolean limit(int messages) throws BrokerException {
    int taken = held.size() + (state == State.FLOWING ? 1 : 0);
    if (readAheadBytes == 0 && taken > messages) {
      return false;
    }
    limit = messages;
    Errors.run(this::regulate);
    return true;
  }

  /**
   * Acknowledges those of the messages that it holds. Each is named, because a cumulative
   * acknowledgement would also delete any message that the broker failed to convert for us.
   */
  synchronized void acknowledge(List<Received> messages) throws BrokerException {
    Errors.run(() -> {
      for (Received message : messages) {
        if (held.remove(Incoming.tag(message))) {
          Incoming.tag(message).individualAcknowledge();
        }
      }
      // A JMS commit would wait for the broker's disk. The lock keeps this from overlapping with a
      // stop, whose answer the client could lose if the answer to this came just after it.
      session.core().commit(false);
      regulate();
    });
  }

  /** Whether the broker has closed the consumer, of which the client gives no other sign. */
  boolean isClosed() {
    return consumer.isClosed();
  }

  /** Ends the deliveries, and returns whether this call was the one that ended them. */
  synchronized boolean detach() {
    if (state == State.DETACHED) {
      return false;
    }
    state = State.DETACHED;
    try {
      // Closing would otherwise wait for a handler that is reading a large message.
      consumer.setMessageHandler(null);
    } catch (ActiveMQException e) {
      // It is closed already.
    }
    return true;
  }

  synchronized boolean detachIfEmpty() {
    if (held.isEmpty()) {
      detach();
    }
    return held.isEmpty();
  }

  /**
   * Gives back all that it holds except these, which it acknowledges without committing.
   *
   * @return those of them that it held
   */
  List<ClientMessage> closeKeeping(Set<ClientMessage> keep) throws BrokerException {
    detach();
    // Nothing changes what is held from here on.
    List<ClientMessage> kept = held.stream().filter(keep::contains).toList();
    Errors.run(() -> {
      for (ClientMessage message : kept) {
        message.individualAcknowledge();
      }
      consumer.close();
    });
    return kept;
  }
}
