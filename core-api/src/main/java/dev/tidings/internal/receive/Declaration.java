package dev.tidings.internal.receive;

import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.history.HistoryLog;
import dev.tidings.internal.history.RetentionManager;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;

/** Declares what a subscriber needs on one channel of one broker. */
final class Declaration implements Link.Declaration {
  final SubscriberDefinition subscriber;
  final Group group;
  final Link link;
  private final RetentionManager retention;

  /** Whether the channel is published to this broker, rather than moving to or from it. */
  private final boolean published;

  Declaration(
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
    if (subscriber.fromHistory() && connection.count(group.queue()).isEmpty()) {
      if (HistoryLog.of(connection, group.channel()).exists()) {
        // Before the queue, so that a crash in between cannot leave a group that looks caught up.
        connection.declare(group.catchUp());
      } else if (published) {
        throw BrokerException.refused(
            "it is to start from history, but "
                + HistoryLog.none(group.channel().name()),
            null);
      }
    }
    if (!subscriber.broadcast()) {
      connection.declare(group.queue());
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

  /** Whether the group has the history still to read. */
  boolean isBehind(Connection connection) throws BrokerException {
    return subscriber.fromHistory() && connection.count(group.catchUp()).isPresent();
  }

  @Override
  public String toString() {
    return subscriber.broadcast()
        ? "broadcast " + subscriber.name() + " on " + group.channel().name()
        : group.toString();
  }
}
