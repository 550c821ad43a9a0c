package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.management.ResourceNames;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the broker has parked of one group in its own {@code DLQ}.
 *
 * <p>Some of that may be {@link Unconvertible}. A browser passes over such a message, but a
 * consumer is removed. So a consumer only asks for messages that a browser has shown, and only
 * management can count or delete the rest.
 */
final class BrokersDeadLetters {
  static final String QUEUE = "DLQ";

  /** A filtered queue has no count to read up to, so silence is its end. */
  private static final long QUIET_MILLIS = 500;

  private static final int MOST_IN_FILTER = 500;

  private final JmsSession session;
  private final String filter;
  private final boolean removing;
  private @Nullable ClientConsumer browser;
  private @Nullable ClientConsumer consumer;
  private int expected;
  private boolean ended;
  private boolean forbidden;

  BrokersDeadLetters(JmsSession session, Group group, boolean removing) {
    this.session = session;
    this.filter = filter(group);
    this.removing = removing;
  }

  private static String filter(Group group) {
    return Message.HDR_ORIGINAL_QUEUE + " IN (" + Selectors.quote(Topology.name(group.queue()))
        + ", " + Selectors.quote(Topology.name(group.deadLetters())) + ")";
  }

  /**
   * Counts or removes all of a group's messages, and returns how many. Empty for an account without
   * management rights.
   */
  static OptionalLong manage(JmsConnection connection, String operation, Group group)
      throws BrokerException {
    try {
      Object count =
          Management.call(connection, ResourceNames.QUEUE + QUEUE, operation, filter(group));
      return count instanceof Number number
          ? OptionalLong.of(number.longValue())
          : OptionalLong.empty();
    } catch (BrokerException e) {
      if (!e.isRefusal()) {
        throw e;
      }
      return OptionalLong.empty();
    }
  }

  /** Whether the reading ended because this account may not look. */
  boolean isForbidden() {
    return forbidden;
  }

  @Nullable
  ClientMessage next() throws ActiveMQException {
    try {
      return removing ? take() : browse();
    } catch (ActiveMQSecurityException e) {
      forbidden = true;
      ended = true;
      return null;
    }
  }

  private @Nullable ClientMessage browse() throws ActiveMQException {
    if (ended) {
      return null;
    }
    if (browser == null) {
      browser = session.reader(QUEUE, filter, true);
    }
    ClientMessage message = JmsSession.browse(browser, QUIET_MILLIS);
    ended = message == null;
    return message;
  }

  private @Nullable ClientMessage take() throws ActiveMQException {
    while (true) {
      ClientMessage message =
          consumer != null && expected-- > 0 ? consumer.receive(QUIET_MILLIS) : null;
      if (message != null) {
        return message;
      }
      List<String> shown = new ArrayList<>();
      while (shown.size() < MOST_IN_FILTER && (message = browse()) != null) {
        shown.add(Message.HDR_ORIG_MESSAGE_ID + " = "
            + message.getObjectProperty(Message.HDR_ORIG_MESSAGE_ID));
      }
      expected = shown.size();
      if (shown.isEmpty()) {
        return null;
      }
      // The last consumer stays open, with the messages that are still to be removed.
      consumer = session.reader(QUEUE, filter + " AND (" + String.join(" OR ", shown) + ")", false);
    }
  }
}
