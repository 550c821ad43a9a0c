package dev.tidings.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.spi.Channel;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Group;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The exchanges, queues and bindings that something needs. Their names and arguments are a stored
 * format: RabbitMQ refuses a declaration that differs from what exists.
 *
 * <p>Each group has a direct exchange of its own, which leads to its queue, its dead letters and
 * its retry queues. Going through the default exchange instead would need the right to write to
 * every queue of the virtual host.
 */
final class Layout {
  static final String READY = "ready";
  static final String PARKED = "parked";

  /**
   * RabbitMQ 4 deletes a message after 20 deliveries by default, and 3.10 reads -1 as "at once".
   */
  private static final int NO_DELIVERY_LIMIT = 1_000_000_000;

  record Exchange(String name, String type, boolean internal, Map<String, Object> arguments) {}

  record Queue(String name, Map<String, Object> arguments) {}

  record Binding(String source, String key, String destination, boolean toExchange) {}

  final Set<Exchange> exchanges = new LinkedHashSet<>();
  final Set<Queue> queues = new LinkedHashSet<>();
  final Set<Binding> bindings = new LinkedHashSet<>();

  /** Returns the name of a group's direct exchange, which all its other names start with. */
  static String exchange(Group group) {
    return group.channel().objectName(group.name());
  }

  static String name(Group group, String part) {
    return exchange(group) + "." + part;
  }

  static String name(DurableQueue queue) {
    Group group = queue.group();
    return queue.kind() == DurableQueue.Kind.MAIN
        ? requireNonNullElse(group.existingQueue(), exchange(group))
        : name(group, queue.name());
  }

  Layout channel(Channel channel) {
    exchanges.add(
        new Exchange(channel.address(), channel.fanout() ? "fanout" : "topic", false, Map.of()));
    return this;
  }

  /**
   * Adds a group without its retry queues. An existing queue keeps the bindings that its owner gave
   * it.
   */
  Layout group(Group group) {
    Channel channel = group.channel();
    if (group.existingQueue() == null) {
      channel(channel);
      Map<String, Object> arguments = deadLetteringTo(group, group.deadLetters().name());
      if (group.ordered()) {
        arguments.put("x-single-active-consumer", true);
      }
      queues.add(new Queue(name(group.queue()), arguments));
      if (channel.fanout()) {
        exchanges.add(new Exchange(router(channel), "topic", true, Map.of()));
        bindings.add(new Binding(channel.address(), "", router(channel), true));
      }
      bindingKeys(channel, group.patterns())
          .forEach(
              key -> bindings.add(new Binding(router(channel), key, name(group.queue()), false)));
    }
    return side(group.deadLetters()).backlog(group, Duration.ZERO);
  }

  /**
   * AMQP cannot read a queue's arguments, so an exchange that is never used says that a group is
   * ordered.
   */
  Layout orderedMark(Group group) {
    exchanges.add(new Exchange(orderedMarkName(group), "fanout", true, Map.of()));
    return this;
  }

  static String orderedMarkName(Group group) {
    return name(group, "ordered");
  }

  /**
   * Adds the queue in which dead letters rest. What a policy takes from it goes to the other one.
   */
  Layout parked(Group group) {
    queues.add(new Queue(
        name(group, PARKED), deadLetteringTo(group, group.deadLetters().name())));
    return inGroup(group, PARKED, name(group, PARKED));
  }

  /**
   * Returns the empty queue that counts an ordered group's instances, as its own counts only one.
   */
  static DurableQueue members(Group group) {
    return new DurableQueue(group, DurableQueue.Kind.SIDE, "members");
  }

  /**
   * AMQP cannot list bindings, so two exchanges that are never used say which address an object
   * serves. The first can only be declared with the second as its argument, and the second can be
   * looked for without the right to declare.
   */
  Layout owner(String object, Channel channel) {
    String own = ownerMark(object, channel);
    exchanges.add(
        new Exchange(ownerMark(object), "fanout", true, Map.of("alternate-exchange", own)));
    exchanges.add(new Exchange(own, "fanout", true, Map.of()));
    return this;
  }

  static String ownerMark(String object) {
    return object + ".address";
  }

  static String ownerMark(String object, Channel channel) {
    return ownerMark(object) + "."
        + UUID.nameUUIDFromBytes(channel.address().getBytes(UTF_8)).toString().substring(0, 8);
  }

  Layout side(DurableQueue queue) {
    queues.add(new Queue(name(queue), quorum()));
    return inGroup(queue.group(), queue.name(), name(queue));
  }

  /** Only a classic queue can have an exclusive consumer. */
  Layout lease(DurableQueue queue) {
    queues.add(new Queue(name(queue), Map.of("x-queue-type", "classic")));
    return this;
  }

  Layout record(Group group, String record) {
    Map<String, Object> arguments = quorum();
    arguments.put("x-single-active-consumer", true);
    queues.add(new Queue(name(group, record), arguments));
    return inGroup(group, record, name(group, record));
  }

  /** Adds the way into a group's queue, but not that queue. */
  Layout backlog(Group group, Duration delay) {
    if (!delay.isZero()) {
      DelayTier tier = DelayTier.of(delay);
      queues.add(new Queue(tier.queue(group), deadLetteringTo(group, READY)));
      inGroup(group, tier.key(), tier.queue(group));
    }
    return inGroup(group, READY, name(group.queue()));
  }

  Layout retries(Group group) {
    group.delays().stream().sorted().forEach(delay -> backlog(group, delay));
    return this;
  }

  private Layout inGroup(Group group, String key, String queue) {
    exchanges.add(new Exchange(exchange(group), "direct", false, Map.of()));
    bindings.add(new Binding(exchange(group), key, queue, false));
    return this;
  }

  /** A fanout exchange ignores patterns, so its groups are bound to a topic exchange behind it. */
  static String router(Channel channel) {
    return channel.fanout() ? channel.objectName("@topics") : channel.address();
  }

  /**
   * The empty key lets in foreign messages that have no topic, which Artemis cannot keep out
   * either.
   */
  static List<String> bindingKeys(Channel channel, Set<String> patterns) {
    return Stream.concat(
            patterns.stream().sorted().map(pattern -> bindingKey(channel, pattern)), Stream.of(""))
        .toList();
  }

  /**
   * Producers to a fanout exchange may give any routing key, and the whole channel includes theirs.
   */
  static String bindingKey(Channel channel, String pattern) {
    return channel.fanout() && pattern.equals(channel.name() + ".#") ? "#" : pattern;
  }

  private static Map<String, Object> quorum() {
    return new TreeMap<>(Map.of("x-queue-type", "quorum", "x-delivery-limit", NO_DELIVERY_LIMIT));
  }

  /**
   * Without both the strategy and the overflow setting, RabbitMQ loses a message whose target is
   * away.
   */
  private static Map<String, Object> deadLetteringTo(Group group, String key) {
    Map<String, Object> arguments = quorum();
    arguments.put("x-dead-letter-exchange", exchange(group));
    arguments.put("x-dead-letter-routing-key", key);
    arguments.put("x-dead-letter-strategy", "at-least-once");
    arguments.put("x-overflow", "reject-publish");
    return arguments;
  }

  /** Gives it all as a file for {@code rabbitmqctl import_definitions}. */
  String definitions(String vhost) {
    ObjectNode file = JsonNodeFactory.instance.objectNode();
    for (Exchange exchange : exchanges) {
      if (!exchange.name().startsWith("amq.")) {
        durable(file, "exchanges", vhost, exchange.name(), exchange.arguments())
            .put("type", exchange.type())
            .put("internal", exchange.internal());
      }
    }
    queues.forEach(queue -> durable(file, "queues", vhost, queue.name(), queue.arguments()));
    for (Binding binding : bindings) {
      file.withArrayProperty("bindings")
          .addObject()
          .put("vhost", vhost)
          .put("source", binding.source())
          .put("routing_key", binding.key())
          .put("destination", binding.destination())
          .put("destination_type", binding.toExchange() ? "exchange" : "queue")
          .putObject("arguments");
    }
    return file.toPrettyString();
  }

  private static ObjectNode durable(
      ObjectNode file, String list, String vhost, String name, Map<String, Object> arguments) {
    return file.withArrayProperty(list)
        .addObject()
        .put("vhost", vhost)
        .put("name", name)
        .put("durable", true)
        .put("auto_delete", false)
        .putPOJO("arguments", arguments);
  }
}
