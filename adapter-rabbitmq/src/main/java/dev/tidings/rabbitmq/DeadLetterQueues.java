package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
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

  /**
   * Opens them all. Those in the old queue are moved first, since a reader that is slow, and then
   * stopped, gives back what it holds.
   */
  Cursor open(Wire.Opener wires, boolean removing) throws BrokerException {
    var unused = countOnceIdle(parked); // Another reader would miss those that are moved.
    boolean stuck = !moveOn(wires, letter -> {});
    if (stuck && !removing) {
      throw BrokerException.refused(
          "the letters in " + dead + " cannot be moved to " + parked + ", so looking could destroy"
              + " some. The broker blocks publishers, this account may not write, or a policy's"
              + " max-length is reached. They can still be redriven or discarded",
          null);
    }
    List<RabbitCursor.Part> parts = new ArrayList<>(List.of(arrivals()));
    parts.add(new RabbitCursor.Part(parked, countOnceIdle(parked), List.of(Layout.PARKED)));
    return new RabbitCursor(
        wires,
        group,
        parts,
        stuck ? RabbitCursor.Mode.ENDANGERED : RabbitCursor.Mode.READING,
        () -> {
          if (removing) {
            expect(waiting(parked) + waiting(dead) > 0);
          }
        });
  }

  /** Moves the letters of the old queue on. Returns false if some cannot be moved. */
  boolean moveOn(Wire.Opener wires, Consumer<Received> observer) throws BrokerException {
    RabbitCursor.Part arrivals = arrivals();
    if (arrivals.count() == 0) {
      return true;
    }
    RabbitCursor cursor =
        new RabbitCursor(wires, group, List.of(arrivals), RabbitCursor.Mode.MOVING, () -> {});
    try {
      if (!cursor.canMove()) {
        return false;
      } else if (!arrivals.keys().contains(Layout.PARKED)) {
        return true;
      }
      for (List<Received> page = cursor.next(RabbitCursor.PREFETCH);
          !page.isEmpty();
          page = cursor.next(RabbitCursor.PREFETCH)) {
        page.forEach(observer);
      }
      return !cursor.wasRefused();
    } finally {
      cursor.abandon();
    }
  }

  private RabbitCursor.Part arrivals() throws BrokerException {
    List<String> keys = control.queue(parked).isPresent()
        ? List.of(Layout.PARKED, group.deadLetters().name())
        : List.of(group.deadLetters().name());
    return new RabbitCursor.Part(dead, countOnceIdle(dead), keys);
  }

  private long countOnceIdle(String queue) throws BrokerException {
    var found = control.queueOnceIdle(queue);
    if (found.filter(idle -> idle.getConsumerCount() > 0).isPresent()) {
      throw BrokerException.busy(dead);
    }
    return found.map(AMQP.Queue.DeclareOk::getMessageCount).orElse(0);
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
