package dev.tidings.rabbitmq;

import dev.tidings.GroupQueue;
import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import dev.tidings.spi.Prefetch;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Target;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The connections to one node. Publishing has its own, because RabbitMQ stops reading from a
 * publisher during an alarm, and each receiver has its own, so that holding one back holds back no
 * other.
 */
final class RabbitConnection implements Connection {
  private final Wire.Opener opener;
  private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
  private final Wire publishing;
  private final Control control;
  private final Topology topology;
  private volatile boolean broken;
  private volatile boolean closed;

  RabbitConnection(Wire.Opener opener, Consumer<BrokerException> lost) throws BrokerException {
    this.opener = opener;
    try {
      control = new Control(open("control"));
      topology = new Topology(control);
      publishing = open("publishing");
      for (Wire wire : wires) {
        wire.onLoss(cause -> {
          broken = true;
          lost.accept(cause);
        });
      }
    } catch (BrokerException e) {
      wires.forEach(Wire::cut);
      throw e;
    }
  }

  private Wire open(String purpose) throws BrokerException {
    Wire wire = opener.open(purpose);
    wires.removeIf(old -> !old.isOpen());
    wires.add(wire);
    if (closed) {
      wire.cut();
    }
    return wire;
  }

  @Override
  public void declare(Group group) throws BrokerException {
    topology.declare(group);
  }

  @Override
  public void forget(Group group, String pattern) throws BrokerException {
    topology.forget(group, pattern);
  }

  @Override
  public Optional<Set<String>> patterns(Group group) {
    return Optional.empty(); // The bindings are the record.
  }

  @Override
  public Optional<GroupQueue.Status> status(Group group) throws BrokerException {
    return topology.status(group);
  }

  @Override
  public Optional<Depth> depth(Group group) throws BrokerException {
    return topology.depth(group.queue());
  }

  @Override
  public boolean isOrdered(Group group) throws BrokerException {
    return topology.isOrdered(group);
  }

  @Override
  public Archive archive(Channel channel) {
    return new RabbitArchive(channel, control, this::open, publishing);
  }

  @Override
  public void delete(Group group) throws BrokerException {
    topology.delete(group);
  }

  @Override
  public Sender sender(Target target, Consumer<BrokerException> broken) throws BrokerException {
    return new RabbitSender(publishing, topology.declare(target), broken);
  }

  @Override
  public Receiver receive(Group group, Prefetch prefetch, Receiver.Listener listener)
      throws BrokerException {
    return new RabbitReceiver(
        open(group.toString()),
        channel -> group.queue(),
        prefetch.messages(),
        group.ordered(),
        listener);
  }

  @Override
  public Receiver listen(
      Channel channel, Set<String> patterns, Prefetch prefetch, Receiver.Listener listener)
      throws BrokerException {
    topology.declare(new Target.Everyone(channel));
    return new RabbitReceiver(
        open("broadcast on " + channel.name()),
        amqp -> Topology.listenerQueue(amqp, channel, patterns),
        prefetch.messages(),
        false,
        listener);
  }

  @Override
  public Optional<Cursor> deadLetters(Group group, boolean removing) throws BrokerException {
    Optional<Depth> dead = topology.depthOnceIdle(group.deadQueue());
    if (dead.isEmpty() && depth(group).isEmpty()) {
      return Optional.empty();
    }
    if (dead.filter(depth -> depth.consumers() > 0).isPresent()) {
      throw BrokerException.busy(group);
    }
    return Optional.of(new RabbitCursor(
        open("dead letters of " + group),
        group.deadQueue(),
        dead.map(Depth::messages).orElse(0L)));
  }

  @Override
  public void close() {
    closed = true;
    CompletableFuture.delayedExecutor(broken ? 0 : 2, TimeUnit.SECONDS, Runnable::run)
        .execute(() -> wires.forEach(Wire::cut));
    wires.forEach(Wire::close);
  }
}
