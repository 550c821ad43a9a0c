package dev.tidings.internal.receive;

import dev.tidings.internal.handler.Team;
import dev.tidings.internal.link.Deadline;
import dev.tidings.spi.Prefetch;
import dev.tidings.spi.Received;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Decides how many messages a subscriber holds at once. Its feed's taps share it.
 *
 * <p>Fast handlers need a wide window for speed. Slow ones need a narrow one, or one instance would
 * hoard work while others idle. So an unordered group's window holds about half a second of work.
 *
 * <p>When a process dies, the broker counts a delivery against everything that it held. A message
 * that keeps coming back is a suspect, and is handled with a window of one, so that if it is the
 * killer it alone is charged again.
 *
 * <p>On RabbitMQ giving a message back counts as a delivery too, so instances that passed suspects
 * round would soon park them. There a window that narrows gives back only what has come for the
 * first time, and it widens again only once the suspects are through.
 *
 * <p>There a narrower window would also break an ordered group's order. So that window is fixed,
 * and suspects run one at a time, each acknowledged before the next. A killer then is the first
 * message of the next tap, and no other is ever parked.
 */
final class Window {
  private static final long BYTES = 8 << 20;

  private static final int WIDEST = 2048;
  private static final int MOST_BUFFERED_BYTES = 1 << 20;

  /**
   * Handlers that do no more in half a second get no buffer, so that nothing waits here while
   * another instance is free.
   */
  private static final int UNBUFFERED = 32;

  private static final int SUSPECT_DELIVERIES = 3;
  private static final long WORK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Long enough for suspects that other instances give back not to meet a wide window here. */
  private static final Duration CAUTION = Duration.ofSeconds(3);

  private final Team team;
  private final boolean adapts;
  private final boolean returnsCount;
  private final boolean fixed;
  private final int base;
  private int size;
  private Deadline cautious = Deadline.in(Duration.ZERO);
  private boolean isolating;
  private volatile int pauses;

  /** How many messages make half a second of work, whatever their size. */
  private long inTime;

  private long meanBytes = 1024;
  private int samples;
  private long nanos;
  private long bytes;

  private Window(Team team, boolean adapts, boolean returnsCount) {
    this.team = team;
    this.adapts = adapts;
    this.returnsCount = returnsCount;
    this.fixed = returnsCount && team.ordered();
    this.base =
        adapts ? team.concurrency() : Math.max(team.concurrency(), team.broadcast() ? 1024 : 512);
    this.size = adapts ? 1 : base;
    this.inTime = base;
  }

  /**
   * Changing the window takes a new consumer, which would cost a broadcast its queue and an ordered
   * group its turn.
   */
  static Window of(Team team, boolean requeuesBehind) {
    return new Window(team, !team.broadcast() && !team.ordered(), requeuesBehind);
  }

  /** Gives one that never changes, since a new tap would read the history from its start. */
  static Window forHistory(Team team) {
    return new Window(team, false, false);
  }

  /**
   * Whether a message has been handed out so often that it is parked unread. Artemis gives up at
   * 10.
   */
  boolean exhausted(Job job) {
    int deliveries = deliveries(job.received);
    // A window that keeps suspects holds healthy ones too, which deserve their try.
    boolean singledOut = !returnsCount || job.tap.size() == 1;
    return singledOut
        ? deliveries >= (team.ordered() ? 8 : 7)
        : deliveries >= 16 && (job.first || !fixed);
  }

  /** Counts a message's deliveries, less those that this instance's own pauses caused. */
  private int deliveries(Received message) {
    return Math.max(1, message.deliveries() - pauses);
  }

  /** Learns that what was held went back to the broker on purpose. */
  synchronized void gaveBack() {
    pauses += returnsCount ? 1 : 0;
  }

  /** Whether giving a message back counts against it. */
  boolean returnsCount() {
    return returnsCount;
  }

  /** Whether a message needs a window of one. */
  boolean suspect(Received message) {
    return !fixed && deliveries(message) >= SUSPECT_DELIVERIES;
  }

  /** Whether a message must run with no other beside it, though the window stays wide. */
  boolean runsAlone(Received message) {
    return fixed && deliveries(message) >= 12;
  }

  /**
   * Gives the most bytes that a tap holds, whatever the count. Past that it stops reading, and
   * RabbitMQ drops a connection that is not read for 30 seconds. An ordered group can wait that
   * long for a retry, so it gets more room.
   */
  long bytes() {
    return team.ordered() ? Math.max(BYTES, Runtime.getRuntime().maxMemory() / 16) : BYTES;
  }

  synchronized Prefetch prefetch() {
    long bufferBytes = size == 1 || inTime <= UNBUFFERED ? 0 : inTime * meanBytes;
    return new Prefetch(size, (int) Math.min(MOST_BUFFERED_BYTES, bufferBytes));
  }

  /** Learns that what was held went back to the broker uncleanly. */
  synchronized void lost() {
    if (adapts) {
      size = 1;
    }
  }

  /** Learns of an arrival, and gives the size that is right now. */
  synchronized int arrived(Received message, boolean first) {
    if (first && message.deliveries() == 1) {
      pauses = 0;
    }
    if (suspect(message)) {
      size = 1;
      isolating = true;
      cautious = Deadline.in(CAUTION);
    } else if (size == 1
        && (!isolating
            || (cautious.passed() && ((adapts && !returnsCount) || message.deliveries() == 1)))) {
      size = base;
      inTime = base;
      isolating = false;
    }
    return size;
  }

  /** Learns how long a message took, and gives the size that is right now. */
  synchronized int handled(Job job) {
    if (!adapts || isolating) {
      return size;
    }
    samples++;
    nanos += job.busyNanos;
    bytes += job.weight;
    if (samples >= Math.max(8, size) || nanos >= 2 * WORK_NANOS * base) {
      long byTime = base * WORK_NANOS * samples / Math.max(1, nanos);
      long byMemory = Math.max(2, BYTES * samples / bytes);
      inTime = Math.max(base, Math.min(WIDEST, byTime));
      meanBytes = bytes / samples;
      int best = (int) Math.max(base, Math.min(inTime, byMemory));
      // A window of one leaves the handler idle while the next message comes.
      if (best >= size * 4
          || best <= size / 4
          || size == 1
          || (best == WIDEST && size <= WIDEST / 2)) {
        size = best;
      }
      samples = 0;
      nanos = 0;
      bytes = 0;
    }
    return size;
  }
}
