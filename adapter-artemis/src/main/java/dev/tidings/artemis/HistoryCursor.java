package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;

/**
 * Browses a history. A browse has no reliable end, so a mark is written first, and the reading
 * stops there.
 *
 * <p>A consumer that takes nothing keeps trims from starting meanwhile. One that is under way, or
 * an earlier release's, can still overtake a slow reader, so the cursor looks for that too.
 */
final class HistoryCursor implements Cursor {
  private static final String END = "tidings_end";
  private static final int PAGE_BYTES = 4 << 20;
  private static final int LOWEST_PRIORITY = 0;
  private static final int SORTING_BYTES = 16 << 20;
  private static final long LINGER_MILLIS = 100;
  private static final int REMEMBERED = 50_000;
  private static final long QUIET_MILLIS = 5000;

  private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final JmsSession session;
  private final String queue;
  private final MessageProducer marker;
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

  /** The latest timestamp that has been read, now and at the last look for a gap. */
  private long latest;

  private long latestChecked;
  private long checkedAt;

  HistoryCursor(JmsSession session, String queue, Instant from) throws BrokerException {
    this.session = session;
    this.queue = queue;
    try {
      Errors.run(this::holdOffTrims);
      marker = ArtemisSender.producer(session, queue, RoutingType.ANYCAST);
      Errors.run(this::writeMarks);
      String selector =
          "NOT " + storedBefore(from) + " OR AMQTimestamp = 0 OR " + END + " IS NOT NULL";
      browser = Errors.call(
          () -> session.reader(queue, from.equals(Instant.EPOCH) ? null : selector, true));
      Errors.run(this::fill);
    } catch (BrokerException e) {
      close();
      throw e;
    }
  }

  private void holdOffTrims() throws ActiveMQException {
    try {
      session.consumer(queue, "FALSE", 0);
    } catch (ActiveMQSecurityException e) {
      // An account that may only browse is left with the look for a gap.
    }
  }

  static String storedBefore(Instant time) {
    return "(AMQTimestamp < " + Math.max(0, time.toEpochMilli()) + ")";
  }

  /**
   * Both broker and client sort by priority, so a second mark follows whatever has a lower one.
   * Durable, so it waits.
   */
  private void writeMarks() throws JMSException {
    for (int priority : List.of(Message.DEFAULT_PRIORITY, LOWEST_PRIORITY)) {
      Message message = session.jms().createMessage();
      message.setStringProperty(END, mark);
      marker.send(message, DeliveryMode.PERSISTENT, priority, Message.DEFAULT_TIME_TO_LIVE);
    }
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

  private void fill() throws ActiveMQException, JMSException, IOException, BrokerException {
    if (ended) {
      return;
    }
    read();
    if (latestChecked == 0 || ended || System.nanoTime() - checkedAt >= CHECK_NANOS) {
      requireNoGap();
    }
  }

  /**
   * A trim takes the oldest first. So if something as old as the last look's is left, it has not
   * overtaken.
   */
  private void requireNoGap() throws ActiveMQException, BrokerException {
    if (latestChecked > 0) {
      try (ClientConsumer older =
          session.reader(queue, storedBefore(Instant.ofEpochMilli(latestChecked + 1)), true)) {
        if (JmsSession.browse(older, QUIET_MILLIS) == null) {
          throw BrokerException.gap("retention has overtaken the reading");
        }
      }
    }
    latestChecked = latest;
    checkedAt = System.nanoTime();
  }

  /**
   * While the broker loads a page, its browser passes over those messages, and shows them a little
   * later.
   */
  private void read() throws ActiveMQException, JMSException, IOException {
    while (!ended && sortingBytes < SORTING_BYTES) {
      // After the last mark, what was passed over just before it gets a moment more.
      ClientMessage message =
          JmsSession.browse(browser, pastLastMark ? LINGER_MILLIS : QUIET_MILLIS);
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
        Received read = Incoming.read(message);
        // Without the client's own message, which would hold the headers twice.
        Received kept = new Received(read.message(), 1, message.getMessageID());
        latest = Math.max(latest, message.getTimestamp());
        sorting.put(message.getMessageID(), kept);
        sortingBytes += weight(kept);
      }
    }
  }

  private static long weight(Received message) {
    return message.message().body().size() + 1024L;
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
    session.close();
  }
}
