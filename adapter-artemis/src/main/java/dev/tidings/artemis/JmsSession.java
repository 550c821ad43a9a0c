package dev.tidings.artemis;

import jakarta.jms.Session;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.jspecify.annotations.Nullable;

/**
 * A JMS session, and the core session beneath it.
 *
 * <p>Consumers are the core session's. A JMS consumer creates its queue if that is missing, has the
 * connection's window rather than its own, and reads a text of any size into memory. A JMS browser
 * stops early without a word.
 */
record JmsSession(Session jms) implements AutoCloseable {
  private static final int READ_AHEAD_BYTES = 1 << 20;

  ClientSession core() {
    return ((ActiveMQSession) jms).getCoreSession();
  }

  /** Opens a consumer, which gets nothing until the core session is started. */
  ClientConsumer consumer(String queue, @Nullable String filter, int readAheadBytes)
      throws ActiveMQException {
    return open(queue, filter, readAheadBytes, false);
  }

  /** Opens a consumer or a browser to read through a queue, and starts the session. */
  ClientConsumer reader(String queue, @Nullable String filter, boolean browsing)
      throws ActiveMQException {
    ClientConsumer consumer = open(queue, filter, READ_AHEAD_BYTES, browsing);
    core().start();
    return consumer;
  }

  private ClientConsumer open(String queue, @Nullable String filter, int bytes, boolean browsing)
      throws ActiveMQException {
    // The client takes its default size to mean whatever size the broker's settings give.
    int window = bytes == ActiveMQClient.DEFAULT_CONSUMER_WINDOW_SIZE ? bytes - 1 : bytes;
    return core()
        .createConsumer(SimpleString.of(queue), SimpleString.of(filter), window, -1, browsing);
  }

  /**
   * Waits for a browser's next message. A browser halts at each message that the broker cannot
   * convert, until it is asked again, and a receive that times out asks again.
   */
  static @Nullable ClientMessage browse(ClientConsumer browser, long millis)
      throws ActiveMQException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    ClientMessage message;
    do {
      message = browser.receive(1);
    } while (message == null && System.nanoTime() - deadline < 0);
    return message;
  }

  /** Closes it cleanly, which counts no delivery against what it held. Returns within seconds. */
  @Override
  public void close() {
    Background.close(jms::close);
  }
}
