package dev.tidings.internal.receive;

import dev.tidings.internal.wire.Envelope;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far a group has come in its history, kept on the broker. From it, a reading that starts over
 * learns whether retention has taken what the last one had not handled, and which messages may have
 * killed the last one.
 *
 * <p>A position is the latest time of the messages up to there, in milliseconds. An entry is a
 * stored format: the positions settled and delivered, the readings that have ended between them,
 * and a random number, with hyphens between them.
 */
final class CatchUpProgress {
  private static final Logger LOG = LoggerFactory.getLogger(CatchUpProgress.class);

  private final Connection connection;
  private final Group group;

  /** The position just before each unsettled delivery, by its tag, oldest first. */
  private final Map<Object, Long> unsettled = new LinkedHashMap<>();

  /** Held while the record is written, which must not hold up an acknowledgement. */
  private final Object saving = new Object();

  private Set<String> entries;
  private long savedAt = System.nanoTime();
  private boolean over;
  private long position;
  private long settled;
  private long delivered;

  /** How many earlier readings ended before they had settled everything up to {@link #endedAt}. */
  private int endings;

  private long endedAt;
  private volatile boolean started;
  private boolean recording = true;

  CatchUpProgress(Connection connection, Group group) throws BrokerException {
    this.connection = connection;
    this.group = group;
    this.entries = update(Set.of(), Set.of());
    for (String entry : entries) {
      if (entry.matches("(\\d{1,18}-){2}\\d{1,9}-\\d+")) {
        String[] parts = entry.split("-", -1);
        settled = Math.max(settled, Long.parseLong(parts[0]));
        endedAt = Math.max(endedAt, Long.parseLong(parts[1]));
        endings = Math.max(endings, Integer.parseInt(parts[2]));
      }
    }
  }

  /** Records that a page is about to be delivered. An empty one ends the history. */
  void before(List<Envelope> page) throws BrokerException {
    if (!started) {
      position = page.isEmpty() ? 0 : timeOf(page.get(0));
      if (settled > 0 && (page.isEmpty() || position > settled)) {
        // Written again, since reading an entry may count against it.
        update(entries, Set.of());
        throw gap("it was trimmed before the reading started over");
      }
    }
    long before = delivered;
    delivered = page.stream().mapToLong(CatchUpProgress::timeOf).reduce(delivered, Math::max);
    if (!page.isEmpty() && (!started || delivered > Math.max(before, endedAt))) {
      save(false);
    }
    started = true;
  }

  private static long timeOf(Envelope message) {
    Instant time = message.time();
    return time == null
            || time.getEpochSecond() < 0
            || time.isAfter(Instant.now().plus(Duration.ofDays(1)))
        ? 0
        : time.toEpochMilli();
  }

  /**
   * Notes a delivery, and returns how often its message may have been delivered, this time
   * included.
   */
  synchronized int deliver(Object tag, Envelope message) {
    unsettled.put(tag, position);
    position = Math.max(position, timeOf(message));
    return position >= settled && position <= endedAt ? endings + 1 : 1;
  }

  synchronized void settle(Object tag) {
    unsettled.remove(tag);
  }

  synchronized int unsettled() {
    return unsettled.size();
  }

  /** Records what has been settled since, at most once a second. */
  void checkpoint() throws BrokerException {
    synchronized (saving) {
      if (System.nanoTime() - savedAt >= TimeUnit.SECONDS.toNanos(1) && reached() > settled) {
        save(false);
      }
    }
  }

  /** Records that the reading was stopped on purpose, so no message is suspected of ending it. */
  void stop() throws BrokerException {
    if (started) {
      save(true);
    }
  }

  private synchronized long reached() {
    return unsettled.isEmpty() ? position : unsettled.values().iterator().next();
  }

  private void save(boolean last) throws BrokerException {
    synchronized (saving) {
      if (!over) {
        over = last;
        String entry = entry(last);
        update(Set.of(entry), entries);
        entries = Set.of(entry);
        savedAt = System.nanoTime();
      }
    }
  }

  /** Until it is the last, an entry assumes that this reading will end badly. */
  private synchronized String entry(boolean last) {
    settled = Math.max(settled, reached());
    endings = settled > endedAt ? 0 : endings;
    return settled + "-"
        + (last ? endedAt + "-" + endings : Math.max(delivered, endedAt) + "-" + (endings + 1))
        + "-" + ThreadLocalRandom.current().nextInt(1_000_000);
  }

  /** Erases the record, once the whole history has been handled. */
  void finish() throws BrokerException {
    synchronized (saving) {
      over = true;
      update(Set.of(), entries);
    }
  }

  /** Says where the history has a gap, and what an operator can do. */
  synchronized BrokerException gap(String reason) {
    return BrokerException.gap("the history has a gap after "
        + Instant.ofEpochMilli(Math.max(settled, started ? position : 0)) + ": " + reason
        + ". To go on without those messages, set tidings.groups." + group.name()
        + ".from-history=false");
  }

  private Set<String> update(Set<String> add, Set<String> remove) throws BrokerException {
    try {
      return recording
          ? connection.record(group, Group.PROGRESS, add, remove).orElse(Set.of())
          : Set.of();
    } catch (BrokerException e) {
      if (!e.isRefusal()) {
        throw e;
      }
      recording = false;
      LOG.warn("How far {} has come in the history cannot be recorded: {}", group, e.getMessage());
      return Set.of();
    }
  }
}
