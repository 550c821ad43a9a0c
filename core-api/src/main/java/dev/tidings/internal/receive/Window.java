package dev.tidings.internal.receive;

import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.link.Deadline;
import dev.tidings.spi.Prefetch;
import dev.tidings.spi.Received;
import java.time.Duration;

/**
 * Decides how many messages a subscriber holds at once. Its feed's taps share it.
 *
 * <p>An unordered group's window follows its {@link Sizing}.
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

  private static final int SUSPECT_DELIVERIES = 3;

  /** Long enough for suspects that other instances give back not to meet a wide window here. */
  private static final Duration CAUTION = Duration.ofSeconds(3);

  private final SubscriberDefinition subscriber;
  private final boolean adapts;
  private final boolean returnsCount;
  private final boolean fixed;
  private final Sizing sizing;
  private Prefetch prefetch;
  private Deadline cautious = Deadline.in(Duration.ZERO);
  private boolean isolating;
  private volatile int pauses;

  private Window(SubscriberDefinition subscriber, boolean adapts, boolean returnsCount) {
    this.subscriber = subscriber;
    this.adapts = adapts;
    this.returnsCount = returnsCount;
    this.fixed = returnsCount && subscriber.ordered();
    this.sizing = new Sizing(
        adapts
            ? subscriber.concurrency()
            : Math.max(subscriber.concurrency(), subscriber.broadcast() ? 1024 : 512));
    this.prefetch = adapts ? Sizing.ONE : sizing.base;
  }

  /**
   * Changing the window takes a new consumer, which would cost a broadcast its queue and an ordered
   * group its turn.
   */
  static Window of(SubscriberDefinition subscriber, boolean requeuesBehind) {
    return new Window(subscriber, !subscriber.broadcast() && !subscriber.ordered(), requeuesBehind);
  }

  /** Gives one that never changes, since a new tap would read the history from its start. */
  static Window forHistory(SubscriberDefinition subscriber) {
    return new Window(subscriber, false, false);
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
        ? deliveries >= (subscriber.ordered() ? 8 : 7)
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
    return subscriber.ordered()
        ? Math.max(Sizing.BYTES, Runtime.getRuntime().maxMemory() / 16)
        : Sizing.BYTES;
  }

  synchronized Prefetch prefetch() {
    return prefetch;
  }

  /** Learns that what was held went back to the broker uncleanly. */
  synchronized void lost() {
    if (adapts) {
      prefetch = Sizing.ONE;
    }
  }

  /** Learns of an arrival, and gives the window that is right now. */
  synchronized Prefetch arrived(Received message, boolean first) {
    if (first && message.deliveries() == 1) {
      pauses = 0;
    }
    if (suspect(message)) {
      prefetch = Sizing.ONE;
      isolating = true;
      cautious = Deadline.in(CAUTION);
    } else if (prefetch.messages() == 1
        && (!isolating
            || (cautious.passed() && ((adapts && !returnsCount) || message.deliveries() == 1)))) {
      prefetch = sizing.base;
      isolating = false;
    }
    return prefetch;
  }

  /** Learns how long a message took, and gives the window that is right now. */
  synchronized Prefetch handled(Job job) {
    if (adapts && !isolating) {
      prefetch = sizing.handled(job, prefetch);
    }
    return prefetch;
  }
}
