package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.GroupQueue;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Depth;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Group;
import dev.tidings.spi.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates, counts and removes the objects of channels and groups. */
final class Topology {
  /**
   * Where a message is published.
   *
   * @param key the routing key; null for the message's own
   */
  record Route(String exchange, @Nullable String key) {}

  /** The routes of one sender. */
  interface Routes {
    /** Returns the route for a delay, having declared what it needs. */
    Route of(Duration delay) throws BrokerException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Topology.class);

  private final Control control;

  Topology(Control control) {
    this.control = control;
  }

  void declare(DurableQueue queue) throws BrokerException {
    switch (queue.kind()) {
      case MAIN -> declare(queue.group());
      case SIDE -> control.ensure(new Layout().side(queue), queue.group().channel());
      case LEASE -> control.ensure(new Layout().lease(queue), queue.group().channel());
    }
  }

  private void declare(Group group) throws BrokerException {
    Channel channel = group.channel();
    if (group.existingQueue() != null) {
      requireQueue(group);
    } else {
      reportIfLost(group);
      if (channel.declare()
          && !exists(group)
          && control.hasExchange(Layout.ownerMark(Layout.exchange(group)))) {
        // An earlier release has deleted the group, and knew nothing of the mark.
        control.disclaim(Layout.exchange(group), channel);
      }
      control.claim(Layout.exchange(group), channel);
      if (channel.fanout()) {
        control.claim(Layout.router(channel), channel);
      }
    }
    // Retry queues too, since a killed RabbitMQ forgets a queue that it made within the last
    // second.
    control.ensure(new Layout().group(group).retries(group), channel);
    control.offer(new Layout().parked(group), channel);
    if (group.ordered()) {
      control.ensure(new Layout().orderedMark(group), channel);
      control.offer(new Layout().side(Layout.members(group)), channel);
    } else if (!channel.declare() && isOrdered(group)) {
      throw BrokerException.refused(
          group + " was created as an ordered one, and that is fixed", null);
    }
  }

  private boolean exists(Group group) throws BrokerException {
    return control.hasExchange(Layout.exchange(group));
  }

  void checkAddress(Group group) throws BrokerException {
    if (exists(group)) {
      control.checkAddress(Layout.exchange(group), group.channel());
    }
  }

  /**
   * A group's exchange outlives a queue that expires. Another instance may be making both just now.
   */
  private void reportIfLost(Group group) throws BrokerException {
    String queue = Layout.name(group.queue());
    for (int i = 0; exists(group) && control.queue(queue).isEmpty(); i++) {
      if (i == 10) {
        LOG.error(
            "The queue {} was deleted, by an operator or a policy's expires. Its backlog and what was published since are lost to {}",
            queue,
            group);
        return;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
    }
  }

  Routes routes(Target target) throws BrokerException {
    if (target instanceof Channel channel) {
      control.ensure(new Layout().channel(channel), channel);
      Route route = new Route(channel.address(), null);
      return delay -> route;
    }
    DurableQueue queue = (DurableQueue) target;
    Group group = queue.group();
    if (isDeadLetters(queue)) {
      Route route =
          new Route(Layout.exchange(group), new DeadLetterQueues(group, control).declare());
      return delay -> route;
    }
    if (queue.kind() != DurableQueue.Kind.MAIN) {
      declare(queue);
      return delay -> new Route(Layout.exchange(group), queue.name());
    }
    requireQueue(group);
    control.ensure(new Layout().backlog(group, Duration.ZERO), group.channel());
    Set<DelayTier> declared = new HashSet<>();
    return delay -> {
      if (delay.isZero()) {
        return new Route(Layout.exchange(group), Layout.READY);
      }
      DelayTier tier = tier(group, delay);
      if (!declared.contains(tier)) {
        control.ensure(new Layout().backlog(group, tier.longest()), group.channel());
        declared.add(tier);
      }
      return new Route(Layout.exchange(group), tier.key());
    };
  }

  /** Where nothing may be created, only the tiers of the group's own delays are sure to exist. */
  private static DelayTier tier(Group group, Duration delay) {
    TreeSet<Duration> own = group.delays().stream()
        .map(usual -> DelayTier.of(usual).longest())
        .collect(Collectors.toCollection(TreeSet::new));
    return DelayTier.of(
        group.channel().declare() || own.isEmpty()
            ? delay
            : requireNonNullElse(own.ceiling(delay), own.last()));
  }

  private void requireQueue(Group group) throws BrokerException {
    String name = Layout.name(group.queue());
    if (control.queue(name).isEmpty()) {
      throw BrokerException.noQueue(name, group);
    }
  }

  void unbind(Group group, String pattern) throws BrokerException {
    Channel channel = group.channel();
    control.call(amqp -> amqp.queueUnbind(
        Layout.name(group.queue()), Layout.router(channel), Layout.bindingKey(channel, pattern)));
  }

  private boolean isOrdered(Group group) throws BrokerException {
    return control.hasExchange(Layout.orderedMarkName(group));
  }

  static boolean isDeadLetters(DurableQueue queue) {
    return queue.equals(queue.group().deadLetters());
  }

  Optional<Depth> count(DurableQueue queue) throws BrokerException {
    if (isDeadLetters(queue)) {
      return new DeadLetterQueues(queue.group(), control).count();
    }
    Depth depth = depth(Layout.name(queue)).orElse(null);
    return depth != null && queue.kind() == DurableQueue.Kind.MAIN
        ? Optional.of(new Depth(depth.messages(), depth.consumers(), isOrdered(queue.group())))
        : Optional.ofNullable(depth);
  }

  private Optional<Depth> depth(String queue) throws BrokerException {
    return control
        .queue(queue)
        .map(found -> new Depth(found.getMessageCount(), found.getConsumerCount(), false));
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
    Depth main = depth(Layout.name(group.queue())).orElse(null);
    if (main == null) {
      return Optional.empty();
    }
    Depth dead = count(group.deadLetters()).orElse(new Depth(0, 0, false));
    int instances = Math.max(
        main.consumers(),
        isOrdered(group) ? count(Layout.members(group)).map(Depth::consumers).orElse(0) : 0);
    List<String> unseen = new ArrayList<>();
    if (dead.messages() == 0 && new DeadLetterQueues(group, control).haveVanished()) {
      unseen.add(DeadLetterQueues.VANISHED);
    }
    if (main.consumers() > 0) {
      unseen.add("RabbitMQ does not show the unacknowledged messages of the " + instances
          + " attached instance(s)");
    }
    if (dead.consumers() > 0) {
      unseen.add("RabbitMQ does not show the dead letters that someone is reading");
    }
    return Optional.of(
        new GroupQueue.Status(retries + main.messages(), dead.messages(), instances, unseen));
  }

  void delete(DurableQueue queue) throws BrokerException {
    Group group = queue.group();
    if (queue.kind() == DurableQueue.Kind.MAIN) {
      for (DelayTier tier : DelayTier.LADDER) {
        control.call(amqp -> amqp.queueDelete(tier.queue(group)));
      }
      delete(group.deadLetters());
      delete(group.catchUp());
      delete(Layout.members(group));
      for (String record : Group.RECORDS) {
        control.call(amqp -> amqp.queueDelete(Layout.name(group, record)));
      }
      control.disclaim(Layout.exchange(group), group.channel());
      control.call(amqp -> amqp.exchangeDelete(Layout.exchange(group)));
      control.call(amqp -> amqp.exchangeDelete(Layout.orderedMarkName(group)));
    }
    if (isDeadLetters(queue)) {
      new DeadLetterQueues(group, control).delete();
    } else if (queue.kind() != DurableQueue.Kind.MAIN || group.existingQueue() == null) {
      control.call(amqp -> amqp.queueDelete(Layout.name(queue)));
    }
  }
}
