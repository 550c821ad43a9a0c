package dev.tidings.internal.receive;

import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.history.HistoryLog;
import dev.tidings.internal.history.RetentionManager;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import dev.tidings.spi.Receiver;

/**
 * Declares and opens what one feed reads: a broadcast's own queue, a group's queue, or first the
 * group's history.
 */
final class Source implements Link.Declaration {
  final SubscriberDefinition subscriber;
  final Group group;
  final Link link;

  private final RetentionManager retention;

  /** Whether the channel is published to this broker, rather than moving to or from it. */
  private final boolean published;

  Source(
      SubscriberDefinition subscriber,
      Group group,
      Link link,
      RetentionManager retention,
      boolean published) {
    this.subscriber = subscriber;
    this.group = group;
    this.link = link;
    this.retention = retention;
    this.published = published;
  }

  @Override
  public void declare(Connection connection) throws BrokerException {
    retention.declare(link, connection, group.channel());
    if (subscriber.fromHistory() && connection.depth(group).isEmpty()) {
      HistoryLog log = HistoryLog.of(connection, group.channel());
      if (log.exists()) {
        // Before the queue, so that a crash in between cannot leave a group that looks caught up.
        log.archive().beginCatchUp(group);
      } else if (published) {
        throw BrokerException.refused(
            "it is to start from history, but "
                + HistoryLog.none(group.channel().name()),
            null);
      }
    }
    if (!subscriber.broadcast()) {
      connection.declare(group);
    }
  }

  /** Declares it now, and on every later connection. */
  void keepDeclared(Deadline deadline) throws BrokerException {
    link.keepDeclared(this);
    link.call(deadline, connection -> {
      declare(connection);
      return this;
    });
  }

  /** Whether the next tap is for the history. */
  boolean isBehind(Connection connection) throws BrokerException {
    return subscriber.fromHistory() && connection.archive(group.channel()).isCatchingUp(group);
  }

  Receiver openHistory(Tap tap, Pipeline pipeline, Threads threads, Runnable caughtUp) {
    CatchUp catchUp = new CatchUp(tap.connection, group, pipeline, tap);
    threads.execute(() -> catchUp.run(caughtUp));
    return catchUp;
  }

  Receiver open(Tap tap) throws BrokerException {
    return subscriber.broadcast()
        ? tap.connection.listen(group.channel(), group.patterns(), tap.prefetch(), tap)
        : tap.connection.receive(group, tap.prefetch(), tap);
  }

  @Override
  public String toString() {
    return (subscriber.broadcast() ? "broadcast " : "group ") + subscriber.name() + " on "
        + group.channel().name();
  }
}
