package dev.tidings.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Group;
import dev.tidings.spi.Target;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.activemq.artemis.api.core.ActiveMQAddressExistsException;
import org.apache.activemq.artemis.api.core.ActiveMQQueueExistsException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.jspecify.annotations.Nullable;

/**
 * The addresses and queues of channels and groups. Their names are a stored format. Nothing here
 * needs management rights.
 *
 * <p>A group's queue takes its whole channel, since a filter could not change without losing the
 * backlog. The patterns that it is owed are recorded as empty queues, one for each, on an address
 * of their own.
 */
final class Topology {
  /**
   * Where a sender sends.
   *
   * @param name an address, or {@code address::queue}
   * @param routing the routing type to give each message, where the address has both
   * @param queue the queue that must be there, if the messages are for one alone
   * @param delay how long the broker holds each message back
   * @param text whether to write JMS text messages
   */
  record Address(
      String name,
      @Nullable RoutingType routing,
      @Nullable String queue,
      Duration delay,
      boolean text) {}

  private final ClientSession session;

  Topology(ClientSession session) {
    this.session = session;
  }

  /**
   * Gives the queues of a group: its own unless it exists already, its dead letters, and its
   * patterns.
   */
  static List<QueueConfiguration> queues(Group group) {
    List<QueueConfiguration> queues = new ArrayList<>(List.of(deadQueue(group)));
    if (group.existingQueue() == null) {
      queues.add(
          0,
          durable(group.queue(), group.channel().address(), RoutingType.MULTICAST)
              .setExclusive(group.ordered()));
      group.patterns().stream()
          .sorted()
          .forEach(pattern ->
              queues.add(durable(marker(group, pattern), record(group), RoutingType.MULTICAST)));
    }
    return queues;
  }

  private static QueueConfiguration deadQueue(Group group) {
    return durable(group.deadQueue(), group.deadQueue(), RoutingType.ANYCAST);
  }

  synchronized void declare(Group group) throws BrokerException {
    if (group.existingQueue() != null) {
      requireQueue(group);
    } else {
      declare(new Target.Everyone(group.channel()));
    }
    if (queue(group.queue()).isExists()) {
      checkSettings(group);
    }
    for (QueueConfiguration queue : queues(group)) {
      ensure(queue, group.channel());
    }
    checkSettings(group); // Again, in case another instance made it meanwhile.
  }

  synchronized Address declare(Target target) throws BrokerException {
    if (target instanceof Target.Everyone everyone) {
      Channel channel = everyone.channel();
      ClientSession.AddressQuery address =
          ensureAddress(channel.address(), RoutingType.MULTICAST, channel);
      // Subscribing would silently add multicast to someone else's queue.
      if (!address.isSupportsMulticast()) {
        throw BrokerException.refused(
            "channel " + channel.name() + " needs a multicast address (a JMS topic), and '"
                + channel.address() + "' exists as another kind: anycast (a JMS queue)",
            null);
      }
      return new Address(
          channel.address(),
          address.isSupportsAnycast() ? RoutingType.MULTICAST : null,
          null,
          Duration.ZERO,
          channel.text());
    }
    if (target instanceof Target.Dead dead) {
      ensure(deadQueue(dead.group()), dead.group().channel());
      return alone(queue(dead.group().deadQueue()), Duration.ZERO);
    }
    Target.Backlog backlog = (Target.Backlog) target;
    return alone(requireQueue(backlog.group()), backlog.delay());
  }

  private static Address alone(ClientSession.QueueQuery queue, Duration delay) {
    return new Address(
        queue.getAddress() + "::" + queue.getName(),
        queue.getRoutingType(),
        String.valueOf(queue.getName()),
        delay,
        false);
  }

  /** The broker silently ignores the settings of a queue that exists already. */
  private void checkSettings(Group group) throws BrokerException {
    ClientSession.QueueQuery queue = queue(group.queue());
    List<String> differences = new ArrayList<>();
    if (group.existingQueue() == null) {
      differ(
          differences,
          "address",
          String.valueOf(queue.getAddress()),
          group.channel().address());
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
          "the queue " + group.queue() + " exists with other arguments, and is left as it is: "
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

  synchronized Optional<Set<String>> patterns(Group group) throws BrokerException {
    ClientSession.AddressQuery record = address(record(group));
    // With no record, as on a queue that an operator made, nothing may be discarded.
    if (!record.isExists()) {
      return Optional.empty();
    }
    String prefix = record(group) + ".";
    return Optional.of(record.getQueueNames().stream()
        .map(SimpleString::toString)
        .filter(name -> name.startsWith(prefix))
        .map(name -> URLDecoder.decode(name.substring(prefix.length()), UTF_8))
        .collect(Collectors.toSet()));
  }

  synchronized void forget(Group group, String pattern) throws BrokerException {
    delete(marker(group, pattern));
  }

  synchronized void delete(Group group) throws BrokerException {
    delete(group.deadQueue());
    delete(group.catchUpQueue());
    if (group.existingQueue() == null) {
      delete(group.queue());
    }
    for (String pattern : patterns(group).orElse(Set.of())) {
      forget(group, pattern);
    }
  }

  synchronized void delete(String queue) throws BrokerException {
    if (queue(queue).isExists()) {
      Errors.run(() -> session.deleteQueue(queue));
    }
  }

  private static String record(Group group) {
    return group.prefix() + ".owed";
  }

  /** Wildcards, {@code ?} and {@code ::} all mean something in a queue's name. */
  private static String marker(Group group, String pattern) {
    return record(group) + "." + URLEncoder.encode(pattern, UTF_8).replace("*", "%2A");
  }

  synchronized ClientSession.QueueQuery queue(String name) throws BrokerException {
    return Errors.call(() -> session.queueQuery(SimpleString.of(name)));
  }

  private ClientSession.AddressQuery address(String name) throws BrokerException {
    return Errors.call(() -> session.addressQuery(SimpleString.of(name)));
  }

  private ClientSession.QueueQuery requireQueue(Group group) throws BrokerException {
    ClientSession.QueueQuery queue = queue(group.queue());
    if (!queue.isExists()) {
      throw BrokerException.noQueue(group);
    }
    return queue;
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

  synchronized void ensure(QueueConfiguration queue, Channel channel) throws BrokerException {
    if (queue(queue.getName().toString()).isExists()) {
      return;
    }
    if (!channel.declare()) {
      throw BrokerException.missing("the queue " + queue.getName(), channel);
    }
    ensureAddress(queue.getAddress().toString(), queue.getRoutingType(), channel);
    Errors.run(() -> {
      try {
        session.createQueue(queue);
      } catch (ActiveMQQueueExistsException e) {
        // Another instance was quicker.
      }
    });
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
    Errors.run(() -> {
      try {
        session.createAddress(SimpleString.of(name), routing, false);
      } catch (ActiveMQAddressExistsException e) {
        // Another instance was quicker.
      }
    });
    return address(name);
  }
}
