package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;

/**
 * Browses a history. A browse has no reliable end, so a mark is written first, and the reading
 * stops there.
 */
final class HistoryCursor implements Cursor {
  private static final String END = "tidings_end";
  private static final int PAGE_BYTES = 4 << 20;
  private static final long QUIET_MILLIS = 5000;

  private final ClientSession session;
  private final ClientProducer marker;
  private final ClientConsumer browser;
  private final String mark = UUID.randomUUID().toString();
  private boolean ended;

  HistoryCursor(ClientSession session, String queue, Instant from) throws BrokerException {
    this.session = session;
    try {
      marker = session.createProducer(queue);
      writeMark();
      String selector =
          "NOT " + storedBefore(from) + " OR AMQTimestamp = 0 OR " + END + " IS NOT NULL";
      browser = session.createConsumer(
          queue, from.equals(Instant.EPOCH) ? null : selector, 1 << 20, -1, true);
      session.start();
    } catch (ActiveMQException e) {
      close();
      throw Errors.of(e);
    }
  }

  static String storedBefore(Instant time) {
    return "(AMQTimestamp < " + Math.max(0, time.toEpochMilli()) + ")";
  }

  /** Durable, so the send waits for the broker. */
  private void writeMark() throws ActiveMQException {
    marker.send(session.createMessage(true).putStringProperty(END, mark));
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> page = new ArrayList<>();
    Errors.run(() -> {
      for (long bytes = 0; !ended && page.size() < most && bytes < PAGE_BYTES; ) {
        ClientMessage message = browser.receive(QUIET_MILLIS);
        if (message == null) {
          // Either the connection has gone, which this shows, or the mark has been trimmed.
          writeMark();
        } else if (message.containsProperty(END)) {
          ended = mark.equals(String.valueOf(message.getObjectProperty(END)));
        } else {
          Received received = Messages.received(message);
          page.add(received);
          bytes += received.message().body().length;
        }
      }
    });
    return page;
  }

  @Override
  public void close() {
    ArtemisWire.close(session);
  }
}
