package dev.tidings.artemis;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQExceptionType;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.jspecify.annotations.Nullable;

/**
 * The addresses and queues of channels and groups, which JMS can neither declare nor inspect. Their
 * names are a stored format. Nothing here needs management rights.
 *
 * <p>A group's queue takes its whole channel, since a filter could not change without losing the
 * backlog. The patterns that it is owed are one of its {@link Records}.
 */
final class Topology {
  private interface Query<T> {
    T ask(ClientSession session) throws ActiveMQException;
  }

  private interface Change {
    void make(ClientSession session) throws ActiveMQException;
  }

  private final JmsConnection connection;
  private @Nullable JmsSession session;

  Topology(JmsConnection connection) {
    this.connection = connection;
  }

  static String prefix(Group group) {
    return group.channel().objectName(group.name());
  }

  static String name(DurableQueue queue) {
    Group group = queue.group();
    return queue.kind() == DurableQueue.Kind.MAIN
        ? requireNonNullElse(group.existingQueue(), prefix(group))
        : prefix(group) + "." + queue.name();
  }

  /**
   * Returns the queues of a group: its own unless it exists already, its dead letters, and its
   * patterns.
   */
  static List<QueueConfiguration> queues(Group group) {
    List<QueueConfiguration> queues = new ArrayList<>(List.of(sideQueue(group.deadLetters())));
    if (group.existingQueue() == null) {
      queues.add(
          0,
          durable(name(group.queue()), group.channel().address(), RoutingType.MULTICAST)
              .setExclusive(group.ordered()));
      group.patterns().stream()
          .sorted()
          .forEach(pattern -> queues.add(Records.entry(group, Group.PATTERNS, pattern)));
    }
    return queues;
  }

  private static QueueConfiguration sideQueue(DurableQueue queue) {
    return durable(name(queue), name(queue), RoutingType.ANYCAST)
        .setMaxConsumers(queue.kind() == DurableQueue.Kind.LEASE ? 1 : -1);
  }

  void declare(DurableQueue queue) throws BrokerException {
    Group group = queue.group();
    if (queue.kind() != DurableQueue.Kind.MAIN) {
      ensure(sideQueue(queue), group.channel());
      return;
    }
    if (group.existingQueue() != null) {
      require(queue);
    } else {
      declare(group.channel());
    }
    if (queue(name(queue)).isExists()) {
      checkSettings(group);
    }
    for (QueueConfiguration needed : queues(group)) {
      ensure(needed, group.channel());
    }
    checkSettings(group); // Again, in case another instance made it meanwhile.
  }

  void declare(Channel channel) throws BrokerException {
    // Subscribing would silently add multicast to someone else's queue.
    if (!ensureAddress(channel.address(), RoutingType.MULTICAST, channel).isSupportsMulticast()) {
      throw BrokerException.refused(
          "channel " + channel.name() + " needs a multicast address (a JMS topic), and '"
              + channel.address() + "' exists as another kind: anycast (a JMS queue)",
          null);
    }
  }

  /** Creates a queue that ends with the connection at the latest, and returns its name. */
  String createTemporary(Channel channel) throws BrokerException {
    declare(channel);
    String name = channel.objectName("@listener." + UUID.randomUUID());
    QueueConfiguration queue = QueueConfiguration.of(name)
        .setAddress(channel.address())
        .setRoutingType(RoutingType.MULTICAST)
        .setDurable(false)
        .setTemporary(true)
        // It is without a consumer for a moment whenever its window changes.
        .setPurgeOnNoConsumers(false)
        .setAutoDelete(false);
    change(core -> core.createQueue(queue), ActiveMQExceptionType.QUEUE_EXISTS);
    return name;
  }

  void checkAddress(Group group) throws BrokerException {
    ClientSession.QueueQuery queue = queue(name(group.queue()));
    if (group.existingQueue() == null
        && queue.isExists()
        && !group.channel().address().equals(String.valueOf(queue.getAddress()))) {
      throw BrokerException.otherAddress("the queue " + name(group.queue()), group.channel());
    }
  }

  /** The broker silently ignores the settings of a queue that exists already. */
  private void checkSettings(Group group) throws BrokerException {
    ClientSession.QueueQuery queue = queue(name(group.queue()));
    List<String> differences = new ArrayList<>();
    if (group.existingQueue() == null) {
      checkAddress(group);
      differ(differences, "routing-type", queue.getRoutingType(), RoutingType.MULTICAST);
      differ(differences, "filter", String.valueOf(queue.getFilterString()), "null");
      differ(differences, "durable", queue.isDurable(), true);
      differ(differences, "purge-on-no-consumers", queue.isPurgeOnNoConsumers(), false);
      differ(differences, "last-value", Boolean.TRUE.equals(queue.isLastValue()), false);
      differ(differences, "non-destructive", Boolean.TRUE.equals(queue.isNonDestructive()), false);
      differ(differences, "ring-size", requireNonNullElse(queue.getRingSize(), -1L), -1L);
    }
    if (group.existingQueue() == null || group.ordered()) {
      differ(
          differences,
          "exclusive (whether a group is ordered is fixed when it is created)",
          Boolean.TRUE.equals(queue.isExclusive()),
          group.ordered());
    }
    if (!differences.isEmpty()) {
      throw BrokerException.refused(
          "the queue " + name(group.queue())
              + " exists with other arguments, and is left as it is: "
              + String.join("; ", differences),
          null);
    }
  }

  private static void differ(
      List<String> differences, String setting, Object found, Object wanted) {
    if (!wanted.equals(found)) {
      differences.add(setting + " is " + found + ", not " + wanted);
    }
  }

  void delete(String queue) throws BrokerException {
    if (queue(queue).isExists()) {
      change(core -> core.deleteQueue(queue), ActiveMQExceptionType.QUEUE_DOES_NOT_EXIST);
    }
  }

  ClientSession.QueueQuery queue(String name) throws BrokerException {
    return ask(core -> core.queueQuery(SimpleString.of(name)));
  }

  ClientSession.AddressQuery address(String name) throws BrokerException {
    return ask(core -> core.addressQuery(SimpleString.of(name)));
  }

  ClientSession.QueueQuery require(DurableQueue queue) throws BrokerException {
    ClientSession.QueueQuery found = queue(name(queue));
    if (!found.isExists()) {
      throw BrokerException.noQueue(name(queue), queue.group());
    }
    return found;
  }

  /**
   * States everything that could lose messages, since the broker's address settings fill in what is
   * left out.
   */
  static QueueConfiguration durable(String name, String address, RoutingType routing) {
    return QueueConfiguration.of(name)
        .setAddress(address)
        .setRoutingType(routing)
        .setDurable(true)
        .setAutoDelete(false)
        .setExclusive(false)
        .setMaxConsumers(-1)
        .setPurgeOnNoConsumers(false)
        .setLastValue(false)
        .setNonDestructive(false)
        .setRingSize(-1L);
  }

  void ensure(QueueConfiguration queue, Channel channel) throws BrokerException {
    if (queue(queue.getName().toString()).isExists()) {
      return;
    }
    if (!channel.declare()) {
      throw BrokerException.missing("the queue " + queue.getName(), channel);
    }
    create(queue, channel);
  }

  /** Creates a queue even where declaring is off, if its address exists. */
  void create(QueueConfiguration queue, Channel channel) throws BrokerException {
    ensureAddress(queue.getAddress().toString(), queue.getRoutingType(), channel);
    change(core -> core.createQueue(queue), ActiveMQExceptionType.QUEUE_EXISTS);
  }

  private ClientSession.AddressQuery ensureAddress(
      String name, RoutingType routing, Channel channel) throws BrokerException {
    ClientSession.AddressQuery address = address(name);
    if (address.isExists()) {
      return address;
    }
    if (!channel.declare()) {
      throw BrokerException.missing("the address " + name, channel);
    }
    change(
        core -> core.createAddress(SimpleString.of(name), routing, false),
        ActiveMQExceptionType.ADDRESS_EXISTS);
    return address(name);
  }

  /**
   * Makes a change.
   *
   * @param alreadyMade the broker's answer if another instance was quicker
   */
  private void change(Change change, ActiveMQExceptionType alreadyMade) throws BrokerException {
    try {
      ask(core -> {
        change.make(core);
        return change;
      });
    } catch (BrokerException e) {
      if (!Errors.is(e, alreadyMade)) {
        throw e;
      }
    }
  }

  private synchronized <T> T ask(Query<T> query) throws BrokerException {
    JmsSession open = session != null ? session : connection.session();
    session = open;
    try {
      return Errors.call(() -> query.ask(open.core()));
    } catch (BrokerException e) {
      if (Errors.isInterrupt(e)) {
        // The client would take the late answer for that of the next question.
        session = null;
        open.close();
      }
      throw e;
    }
  }
}
