package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import dev.tidings.GroupQueue;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Group;
import dev.tidings.spi.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges, queues and bindings of channels and groups. Their names and arguments are a stored
 * format: RabbitMQ refuses a declaration that differs from what exists.
 *
 * <p>Each group has a direct exchange of its own, which leads to its queue, its dead letters and
 * its retry queues. Going through the default exchange instead would need the right to write to
 * every queue of the virtual host.
 */
final class Topology {
  private static final String READY = "ready";
  private static final String DEAD = "dead";

  /**
   * RabbitMQ 4 deletes a message after 20 deliveries by default, and 3.10 reads -1 as "at once".
   */
  private static final int NO_DELIVERY_LIMIT = 1_000_000_000;

  /**
   * Where a sender publishes.
   *
   * @param key the routing key; null for each message's own
   * @param delay the expiry to give each message, if not zero
   */
  record Address(String exchange, @Nullable String key, Duration delay) {}

  private interface Call<T> {
    T on(com.rabbitmq.client.Channel amqp) throws IOException;
  }

  private final Wire wire;
  private com.rabbitmq.client.@Nullable Channel channel;

  Topology(Wire wire) {
    this.wire = wire;
  }

  void declare(Channel channel) throws BrokerException {
    String name = channel.address();
    if (!channel.declare() || name.startsWith("amq.")) {
      requireExchange(name, channel);
      return;
    }
    BuiltinExchangeType type =
        channel.fanout() ? BuiltinExchangeType.FANOUT : BuiltinExchangeType.TOPIC;
    try {
      call(amqp -> amqp.exchangeDeclare(name, type, true));
    } catch (BrokerException e) {
      if (!Errors.is(AMQP.PRECONDITION_FAILED, e)) {
        throw e;
      }
      // The broker compares this argument last, so the exchange is of the right kind.
      if (!e.getMessage().contains("'alternate-exchange'")) {
        throw BrokerException.refused(
            "channel " + channel.name() + " needs a durable " + type.getType() + " exchange, and '"
                + name + "' exists as another kind: " + e.getMessage(),
            e);
      }
    }
  }

  void declare(Group group) throws BrokerException {
    Channel channel = group.channel();
    declare(channel);
    if (group.existingQueue() != null) {
      requireQueue(group);
    } else {
      Map<String, Object> arguments = deadLetteringTo(group, DEAD);
      if (group.ordered()) {
        arguments.put("x-single-active-consumer", true);
      }
      queue(group, group.queue(), arguments);
    }
    declare(new Target.Dead(group));
    bind(group, group.queue(), READY);
    if (!channel.declare()) {
      for (Duration delay : group.delays()) {
        declare(new Target.Backlog(group, delay));
      }
      return;
    }
    String router = router(channel);
    if (channel.fanout()) {
      call(amqp ->
          amqp.exchangeDeclare(router, BuiltinExchangeType.TOPIC, true, false, true, Map.of()));
      call(amqp -> amqp.exchangeBind(router, channel.address(), ""));
    }
    for (String key : bindingKeys(channel, group.patterns())) {
      call(amqp -> amqp.queueBind(group.queue(), router, key));
    }
  }

  Address declare(Target target) throws BrokerException {
    if (target instanceof Target.Everyone everyone) {
      declare(everyone.channel());
      return new Address(everyone.channel().address(), null, Duration.ZERO);
    }
    if (target instanceof Target.Dead dead) {
      queue(dead.group(), dead.group().deadQueue(), quorum());
      bind(dead.group(), dead.group().deadQueue(), DEAD);
      return new Address(dead.group().prefix(), DEAD, Duration.ZERO);
    }
    Target.Backlog backlog = (Target.Backlog) target;
    Group group = backlog.group();
    requireQueue(group);
    bind(group, group.queue(), READY);
    if (backlog.delay().isZero()) {
      return new Address(group.prefix(), READY, Duration.ZERO);
    }
    Rung rung = Rung.of(backlog.delay());
    queue(group, rung.queue(group), deadLetteringTo(group, READY));
    bind(group, rung.queue(group), rung.key());
    return new Address(group.prefix(), rung.key(), backlog.delay());
  }

  /**
   * Declares the queue of a broadcast on the connection that will consume it, and gives its name.
   */
  static String listenerQueue(
      com.rabbitmq.client.Channel amqp, Channel channel, Set<String> patterns) throws IOException {
    String queue = channel.objectName("@listener." + UUID.randomUUID());
    amqp.queueDeclare(queue, false, true, true, Map.of("x-queue-type", "classic"));
    for (String key : bindingKeys(channel, patterns)) {
      amqp.queueBind(queue, channel.address(), key);
    }
    return queue;
  }

  void forget(Group group, String pattern) throws BrokerException {
    call(amqp -> amqp.queueUnbind(
        group.queue(), router(group.channel()), bindingKey(group.channel(), pattern)));
  }

  /** A fanout exchange ignores patterns, so its groups are bound to a topic exchange behind it. */
  private static String router(Channel channel) {
    return channel.fanout() ? channel.objectName("@topics") : channel.address();
  }

  /**
   * The empty key lets in foreign messages that have no topic, which Artemis cannot keep out
   * either.
   */
  private static List<String> bindingKeys(Channel channel, Set<String> patterns) {
    return Stream.concat(
            patterns.stream().map(pattern -> bindingKey(channel, pattern)), Stream.of(""))
        .toList();
  }

  /**
   * Producers to a fanout exchange may give any routing key, and the whole channel includes theirs.
   */
  private static String bindingKey(Channel channel, String pattern) {
    return channel.fanout() && pattern.equals(channel.name() + ".#") ? "#" : pattern;
  }

  Optional<GroupQueue.Status> status(Group group) throws BrokerException {
    Optional<GroupQueue.Status> status = count(group);
    if (status.isPresent() && status.get().drained()) {
      // A retry on its way back is in no queue's count for a moment.
      pause();
      return count(group);
    }
    return status;
  }

  /** Counts in the order in which messages move, so that none slips past. */
  private Optional<GroupQueue.Status> count(Group group) throws BrokerException {
    long retries = 0;
    for (Rung rung : Rung.LADDER) {
      retries +=
          queue(rung.queue(group)).map(AMQP.Queue.DeclareOk::getMessageCount).orElse(0);
    }
    Optional<AMQP.Queue.DeclareOk> main = queue(group.queue());
    if (main.isEmpty()) {
      return Optional.empty();
    }
    Optional<AMQP.Queue.DeclareOk> dead = queue(group.deadQueue());
    int consumers = main.get().getConsumerCount();
    List<String> unseen = new ArrayList<>();
    if (consumers > 0) {
      unseen.add("RabbitMQ does not show the unacknowledged messages of the " + consumers
          + " attached instance(s)");
    }
    if (dead.filter(queue -> queue.getConsumerCount() > 0).isPresent()) {
      unseen.add("RabbitMQ does not show the dead letters that someone is reading");
    }
    return Optional.of(new GroupQueue.Status(
        retries + main.get().getMessageCount(),
        dead.map(AMQP.Queue.DeclareOk::getMessageCount).orElse(0),
        consumers,
        unseen));
  }

  void delete(Group group) throws BrokerException {
    for (Rung rung : Rung.LADDER) {
      call(amqp -> amqp.queueDelete(rung.queue(group)));
    }
    call(amqp -> amqp.queueDelete(group.deadQueue()));
    call(amqp -> amqp.exchangeDelete(group.prefix()));
    call(amqp -> amqp.queueDelete(group.queue()));
  }

  Optional<AMQP.Queue.DeclareOk> queue(String name) throws BrokerException {
    return ifFound(amqp -> amqp.queueDeclarePassive(name));
  }

  /** Like {@link #queue(String)}, giving its consumers two seconds to leave. */
  Optional<AMQP.Queue.DeclareOk> queueOnceIdle(String name) throws BrokerException {
    Optional<AMQP.Queue.DeclareOk> queue = queue(name);
    for (int i = 0; i < 20 && queue.filter(q -> q.getConsumerCount() > 0).isPresent(); i++) {
      pause();
      queue = queue(name);
    }
    return queue;
  }

  private static void pause() {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
  }

  private static Map<String, Object> quorum() {
    return new HashMap<>(Map.of("x-queue-type", "quorum", "x-delivery-limit", NO_DELIVERY_LIMIT));
  }

  /**
   * Without both the strategy and the overflow setting, RabbitMQ loses a message whose target is
   * away.
   */
  private static Map<String, Object> deadLetteringTo(Group group, String key) {
    Map<String, Object> arguments = quorum();
    arguments.put("x-dead-letter-exchange", group.prefix());
    arguments.put("x-dead-letter-routing-key", key);
    arguments.put("x-dead-letter-strategy", "at-least-once");
    arguments.put("x-overflow", "reject-publish");
    return arguments;
  }

  private void queue(Group group, String name, Map<String, Object> arguments)
      throws BrokerException {
    if (!group.channel().declare()) {
      if (queue(name).isEmpty()) {
        throw BrokerException.missing("the queue " + name, group.channel());
      }
      return;
    }
    try {
      call(amqp -> amqp.queueDeclare(name, true, false, false, arguments));
    } catch (BrokerException e) {
      if (!Errors.is(AMQP.PRECONDITION_FAILED, e)) {
        throw e;
      }
      String hint = e.getMessage().contains("x-single-active-consumer")
          ? " (whether a group is ordered is fixed when it is created)"
          : "";
      throw BrokerException.refused(
          "the queue " + name + " exists with other arguments, and is left as it is" + hint + ": "
              + e.getMessage(),
          e);
    }
  }

  private void bind(Group group, String queue, String key) throws BrokerException {
    if (group.channel().declare()) {
      call(amqp -> amqp.exchangeDeclare(group.prefix(), BuiltinExchangeType.DIRECT, true));
      call(amqp -> amqp.queueBind(queue, group.prefix(), key));
    } else {
      requireExchange(group.prefix(), group.channel());
    }
  }

  private void requireExchange(String name, Channel channel) throws BrokerException {
    if (ifFound(amqp -> amqp.exchangeDeclarePassive(name)).isEmpty()) {
      throw BrokerException.missing("the exchange " + name, channel);
    }
  }

  private void requireQueue(Group group) throws BrokerException {
    if (queue(group.queue()).isEmpty()) {
      throw BrokerException.noQueue(group);
    }
  }

  private <T> Optional<T> ifFound(Call<T> call) throws BrokerException {
    try {
      return Optional.of(call(call));
    } catch (BrokerException e) {
      if (Errors.is(AMQP.NOT_FOUND, e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private synchronized <T> T call(Call<T> call) throws BrokerException {
    try {
      com.rabbitmq.client.Channel open = channel != null ? channel : wire.channel();
      // An error closes a channel, and a call that timed out leaves its answer due on it.
      channel = null;
      T result = call.on(open);
      channel = open;
      return result;
    } catch (IOException | com.rabbitmq.client.ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }
}
