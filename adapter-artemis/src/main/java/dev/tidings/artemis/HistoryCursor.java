package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
  private static final byte LOWEST_PRIORITY = 0;
  private static final int SORTING_BYTES = 16 << 20;
  private static final long LINGER_MILLIS = 100;
  private static final int REMEMBERED = 50_000;
  private static final long QUIET_MILLIS = 5000;

  private final ClientSession session;
  private final ClientProducer marker;
  private final ClientConsumer browser;
  private final String mark = UUID.randomUUID().toString();
  private final Set<Long> recent = new LinkedHashSet<>();
  private long forgottenUpTo = Long.MIN_VALUE;

  /** What has been read and not handed out, by the broker's ids. */
  private final TreeMap<Long, Received> sorting = new TreeMap<>();

  private long sortingBytes;
  private long endId = Long.MAX_VALUE;
  private boolean pastLastMark;
  private boolean ended;

  HistoryCursor(ClientSession session, String queue, Instant from) throws BrokerException {
    this.session = session;
    try {
      marker = session.createProducer(queue);
      writeMarks();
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

  /**
   * Both broker and client sort by priority, so a second mark follows whatever has a lower one.
   * Durable, so it waits.
   */
  private void writeMarks() throws ActiveMQException {
    marker.send(session.createMessage(true).putStringProperty(END, mark));
    marker.send(
        session.createMessage(true).putStringProperty(END, mark).setPriority(LOWEST_PRIORITY));
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> page = new ArrayList<>();
    for (long bytes = 0; page.size() < most && bytes < PAGE_BYTES; ) {
      Errors.run(this::fill);
      Map.Entry<Long, Received> oldest = sorting.pollFirstEntry();
      if (oldest == null) {
        break;
      }
      page.add(oldest.getValue());
      bytes += weight(oldest.getValue());
      sortingBytes -= weight(oldest.getValue());
    }
    return page;
  }

  /**
   * While the broker loads a page, its browser passes over those messages, and shows them a little
   * later.
   */
  private void fill() throws ActiveMQException {
    while (!ended && sortingBytes < SORTING_BYTES) {
      // After the last mark, what was passed over just before it gets a moment more.
      ClientMessage message = browser.receive(pastLastMark ? LINGER_MILLIS : QUIET_MILLIS);
      if (pastLastMark && (message == null || message.getMessageID() > endId)) {
        ended = true;
      } else if (message == null) {
        // Either the connection has gone, which this shows, or the marks have been trimmed.
        writeMarks();
      } else if (message.containsProperty(END)) {
        if (mark.equals(String.valueOf(message.getObjectProperty(END)))) {
          endId = Math.min(endId, message.getMessageID());
          pastLastMark |= message.getPriority() == LOWEST_PRIORITY;
        }
      } else if (message.getMessageID() < endId && isNew(message.getMessageID())) {
        Received read = Messages.received(message);
        // Without the client's own message, which would double what is held.
        Received kept = new Received(read.message(), read.brokerId(), 1, message.getMessageID());
        sorting.put(message.getMessageID(), kept);
        sortingBytes += weight(kept);
      }
    }
  }

  private static long weight(Received message) {
    return message.message().body().length + 1024L;
  }

  /**
   * When a trim makes the broker load pages, its browser shows their messages again. Ids rise,
   * though not strictly.
   */
  private boolean isNew(long id) {
    if (id <= forgottenUpTo || !recent.add(id)) {
      return false;
    }
    if (recent.size() > REMEMBERED) {
      Iterator<Long> oldest = recent.iterator();
      forgottenUpTo = Math.max(forgottenUpTo, oldest.next());
      oldest.remove();
    }
    return true;
  }

  @Override
  public void close() {
    ArtemisWire.close(session);
  }
}
