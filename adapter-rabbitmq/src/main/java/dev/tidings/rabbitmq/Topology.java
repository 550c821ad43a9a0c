package dev.tidings.rabbitmq;

import dev.tidings.GroupQueue;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import dev.tidings.spi.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Creates, counts and removes the objects of channels and groups. */
final class Topology {
  /**
   * Where a sender publishes.
   *
   * @param key the routing key; null for each message's own
   * @param delay the expiry to give each message, if not zero
   */
  record Address(String exchange, @Nullable String key, Duration delay) {}

  private final Control control;

  Topology(Control control) {
    this.control = control;
  }

  void declare(Group group) throws BrokerException {
    Channel channel = group.channel();
    if (group.existingQueue() != null) {
      requireQueue(group);
    }
    // Retry queues too, since a killed RabbitMQ forgets a queue that it made within the last
    // second.
    control.ensure(new Layout().group(group).retries(group), channel);
    if (group.ordered()) {
      control.ensure(new Layout().orderedMark(group), channel);
    } else if (!channel.declare() && isOrdered(group)) {
      throw BrokerException.refused(
          group + " was created as an ordered one, and that is fixed", null);
    }
  }

  Address declare(Target target) throws BrokerException {
    if (target instanceof Target.Everyone everyone) {
      control.ensure(new Layout().channel(everyone.channel()), everyone.channel());
      return new Address(everyone.channel().address(), null, Duration.ZERO);
    }
    if (target instanceof Target.Dead dead) {
      control.ensure(new Layout().dead(dead.group()), dead.group().channel());
      return new Address(dead.group().prefix(), Layout.DEAD, Duration.ZERO);
    }
    Target.Backlog backlog = (Target.Backlog) target;
    Group group = backlog.group();
    requireQueue(group);
    control.ensure(new Layout().backlog(group, backlog.delay()), group.channel());
    return new Address(
        group.prefix(),
        backlog.delay().isZero() ? Layout.READY : DelayTier.of(backlog.delay()).key(),
        backlog.delay());
  }

  private void requireQueue(Group group) throws BrokerException {
    if (control.queue(group.queue()).isEmpty()) {
      throw BrokerException.noQueue(group);
    }
  }

  /**
   * Declares the queue of a broadcast on the connection that will consume it, and gives its name.
   */
  static String listenerQueue(
      com.rabbitmq.client.Channel amqp, Channel channel, Set<String> patterns) throws IOException {
    String queue = channel.objectName("@listener." + UUID.randomUUID());
    amqp.queueDeclare(queue, false, true, false, Map.of("x-queue-type", "classic"));
    for (String key : Layout.bindingKeys(channel, patterns)) {
      amqp.queueBind(queue, channel.address(), key);
    }
    return queue;
  }

  void forget(Group group, String pattern) throws BrokerException {
    Channel channel = group.channel();
    control.call(amqp -> amqp.queueUnbind(
        group.queue(), Layout.router(channel), Layout.bindingKey(channel, pattern)));
  }

  boolean isOrdered(Group group) throws BrokerException {
    return control.hasExchange(Layout.orderedMarkName(group));
  }

  Optional<Depth> depth(String queue) throws BrokerException {
    return control
        .queue(queue)
        .map(found -> new Depth(found.getMessageCount(), found.getConsumerCount()));
  }

  /**
   * Like {@link #depth}, giving the broker two seconds to notice that the last consumer has gone.
   */
  Optional<Depth> depthOnceIdle(String queue) throws BrokerException {
    Optional<Depth> depth = depth(queue);
    for (int i = 0; i < 20 && depth.filter(found -> found.consumers() > 0).isPresent(); i++) {
      pause();
      depth = depth(queue);
    }
    return depth;
  }

  Optional<GroupQueue.Status> status(Group group) throws BrokerException {
    Optional<GroupQueue.Status> status = count(group);
    if (status.isPresent() && status.get().drained()) {
      // A retry on its way back is in no queue's count for a moment, and a queue that is electing a
      // leader counts as empty.
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
      return count(group);
    }
    return status;
  }

  /** Counts in the order in which messages move, so that none slips past. */
  private Optional<GroupQueue.Status> count(Group group) throws BrokerException {
    long retries = 0;
    for (DelayTier tier : DelayTier.LADDER) {
      retries += depth(tier.queue(group)).map(Depth::messages).orElse(0L);
    }
    Depth main = depth(group.queue()).orElse(null);
    if (main == null) {
      return Optional.empty();
    }
    Depth dead = depth(group.deadQueue()).orElse(new Depth(0, 0));
    List<String> unseen = new ArrayList<>();
    if (main.consumers() > 0) {
      unseen.add("RabbitMQ does not show the unacknowledged messages of the " + main.consumers()
          + " attached instance(s)");
    }
    if (dead.consumers() > 0) {
      unseen.add("RabbitMQ does not show the dead letters that someone is reading");
    }
    return Optional.of(new GroupQueue.Status(
        retries + main.messages(), dead.messages(), main.consumers(), unseen));
  }

  void delete(Group group) throws BrokerException {
    for (DelayTier tier : DelayTier.LADDER) {
      control.call(amqp -> amqp.queueDelete(tier.queue(group)));
    }
    control.call(amqp -> amqp.queueDelete(group.deadQueue()));
    control.call(amqp -> amqp.queueDelete(group.catchUpQueue()));
    control.call(amqp -> amqp.exchangeDelete(group.prefix()));
    control.call(amqp -> amqp.exchangeDelete(Layout.orderedMarkName(group)));
    if (group.existingQueue() == null) {
      control.call(amqp -> amqp.queueDelete(group.queue()));
    }
  }

  private static void pause() {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
  }
}
