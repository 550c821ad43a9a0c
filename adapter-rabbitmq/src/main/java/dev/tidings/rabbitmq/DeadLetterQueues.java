package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * The two queues of a group's dead letters.
 *
 * <p>They rest in {@code parked}, which refuses a message when it is full. What the broker parks by
 * itself, what an earlier release parks and what a policy takes from {@code parked} arrives in
 * {@code dead}, whose arguments protect nothing and cannot be changed. Each reading moves those on.
 *
 * <p>No policy touches an exchange. So an unused one says that there should be dead letters, and
 * shows their loss.
 */
final class DeadLetterQueues {
  static final String VANISHED =
      "dead letters have vanished from the broker: by a purge, by a policy with expires or"
          + " message-ttl, or through an account with no right to configure. To acknowledge that, run"
          + " with that right: tidings dead-letters discard --all";

  final String parked;
  final String dead;
  private final Group group;
  private final Control control;

  DeadLetterQueues(Group group, Control control) {
    this.group = group;
    this.control = control;
    this.parked = Layout.name(group, Layout.PARKED);
    this.dead = Layout.name(group.deadLetters());
  }

  /**
   * Declares both, or the old one alone where the new one may not be made. Returns the key to send
   * by.
   */
  String declare() throws BrokerException {
    control.ensure(new Layout().side(group.deadLetters()), group.channel());
    return control.offer(new Layout().parked(group), group.channel())
        ? Layout.PARKED
        : group.deadLetters().name();
  }

  /** Counts in the order in which they move. Empty if neither queue exists. */
  Optional<Depth> count() throws BrokerException {
    return Stream.of(control.queueOnceIdle(dead), control.queueOnceIdle(parked))
        .flatMap(Optional::stream)
        .map(queue -> new Depth(queue.getMessageCount(), queue.getConsumerCount(), false))
        .reduce(
            (a, b) -> new Depth(a.messages() + b.messages(), a.consumers() + b.consumers(), false));
  }

  /** Opens them all, or only those that are still to be moved on. */
  Cursor open(Wire.Opener wires, boolean all, boolean removing) throws BrokerException {
    var arrived = control.queueOnceIdle(dead);
    var resting = control.queueOnceIdle(parked);
    if (Stream.of(arrived, resting)
        .flatMap(Optional::stream)
        .anyMatch(queue -> queue.getConsumerCount() > 0)) {
      throw BrokerException.busy(dead);
    }
    List<String> keys = resting.isPresent()
        ? List.of(Layout.PARKED, group.deadLetters().name())
        : List.of(group.deadLetters().name());
    List<RabbitCursor.Part> parts = new ArrayList<>();
    arrived.ifPresent(
        queue -> parts.add(new RabbitCursor.Part(dead, queue.getMessageCount(), keys)));
    resting
        .filter(queue -> all)
        .ifPresent(queue -> parts.add(
            new RabbitCursor.Part(parked, queue.getMessageCount(), List.of(Layout.PARKED))));
    if (!removing) {
      RabbitCursor cursor = new RabbitCursor(wires, group, parts, () -> {});
      if (arrived.filter(queue -> queue.getMessageCount() > 0).isPresent()) {
        requireMoving(cursor);
      }
      return cursor;
    }
    expect(false);
    return new RabbitCursor(wires, group, parts, () -> expect(waiting(parked) + waiting(dead) > 0));
  }

  /** A letter that is read in place in the old queue comes nearer to being deleted. */
  private void requireMoving(RabbitCursor cursor) throws BrokerException {
    try {
      if (!cursor.canMove()) {
        throw BrokerException.refused(
            "looking at " + dead + " could destroy dead letters while the broker blocks publishers,"
                + " or this account may not write to " + Layout.exchange(group),
            null);
      }
    } catch (BrokerException e) {
      cursor.abandon();
      throw e;
    }
  }

  long waiting(String queue) throws BrokerException {
    return control.queue(queue).map(AMQP.Queue.DeclareOk::getMessageCount).orElse(0);
  }

  /** Says whether there should be dead letters from now on. */
  void expect(boolean some) throws BrokerException {
    try {
      if (some && group.channel().declare()) {
        control.call(amqp -> amqp.exchangeDeclare(parked, "fanout", true, false, true, Map.of()));
      } else if (!some && control.hasExchange(parked)) {
        control.call(amqp -> amqp.exchangeDelete(parked));
      }
    } catch (BrokerException e) {
      if (!e.isRefusal()) {
        throw e;
      }
    }
  }

  /** Whether there should be some and are none. It looks twice, since one may be on its way. */
  boolean haveVanished() throws BrokerException {
    for (int look = 0; look < 2; look++) {
      LockSupport.parkNanos(look * TimeUnit.MILLISECONDS.toNanos(500));
      if (!control.hasExchange(parked)
          || count().filter(found -> found.messages() + found.consumers() > 0).isPresent()) {
        return false;
      }
    }
    return true;
  }

  void delete() throws BrokerException {
    control.call(amqp -> amqp.exchangeDelete(parked));
    control.call(amqp -> amqp.queueDelete(parked));
    control.call(amqp -> amqp.queueDelete(dead));
  }
}
