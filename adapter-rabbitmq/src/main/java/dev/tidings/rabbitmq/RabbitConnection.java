package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.GroupQueue;
import dev.tidings.rabbitmq.RabbitReceiver.Resizing;
import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Depth;
import dev.tidings.spi.DurableQueue;
import dev.tidings.spi.Group;
import dev.tidings.spi.HistorySupport;
import dev.tidings.spi.Lease;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Source;
import dev.tidings.spi.Target;
import dev.tidings.spi.TemporaryQueue;
import dev.tidings.spi.Window;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one node. Publishing has its own, because RabbitMQ stops reading from a
 * publisher during an alarm. Receiving has its own, so that no request waits behind deliveries.
 */
final class RabbitConnection implements Connection, HistorySupport {
  private final Wire.Opener opener;
  private final Consumer<BrokerException> lost;
  private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
  private final Wire publishing;
  private final Control control;
  private final Topology topology;
  private final Records records;
  private final ExchangeWatch watch;
  private final QueueKeeper keeper;
  private final Set<Group> recorded = ConcurrentHashMap.newKeySet();
  private @Nullable Wire receiving;
  private volatile boolean broken;
  private volatile boolean closed;

  RabbitConnection(Wire.Opener opener, Map<String, Long> vanishedAt, Consumer<BrokerException> lost)
      throws BrokerException {
    this.opener = opener;
    this.lost = lost;
    try {
      Wire requests = openVital("control");
      control = new Control(requests);
      topology = new Topology(control);
      publishing = openVital("publishing");
      records = new Records(control, requests, publishing);
      keeper = new QueueKeeper(control, this::open);
      watch = new ExchangeWatch(control, vanishedAt, lost);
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

  /** Opens one whose loss is the loss of all. */
  private Wire openVital(String purpose) throws BrokerException {
    Wire wire = open(purpose);
    wire.onLoss(cause -> {
      broken = true;
      lost.accept(cause);
    });
    return wire;
  }

  private synchronized Wire receiving() throws BrokerException {
    if (receiving == null) {
      receiving = openVital("receiving");
    }
    return receiving;
  }

  @Override
  public void declare(DurableQueue queue) throws BrokerException {
    if (queue.kind() != DurableQueue.Kind.MAIN) {
      topology.declare(queue);
      return;
    }
    Group group = queue.group();
    keeper.of(group).inspect();
    topology.declare(queue);
    keeper.of(group).keep(group.delays());
    if (group.existingQueue() == null) {
      watch.watch(group.channel());
      notePatterns(group);
    }
  }

  /** The bindings do the routing, but cannot be listed. This record only serves to catch a slip. */
  private void notePatterns(Group group) {
    try {
      if (group.channel().declare() && !recorded.contains(group)) {
        Set<String> missing = new HashSet<>(group.patterns());
        records.update(group, Group.PATTERNS, Set.of(), Set.of()).ifPresent(missing::removeAll);
        if (!missing.isEmpty()) {
          records.update(group, Group.PATTERNS, missing, Set.of());
        }
        recorded.add(group);
      }
    } catch (BrokerException e) {
      // The broker may be blocking publishers. The next declaration tries again.
    }
  }

  @Override
  public void delete(DurableQueue queue) throws BrokerException {
    if (queue.kind() == DurableQueue.Kind.MAIN) {
      keeper.forget(queue.group());
      recorded.clear();
    }
    topology.delete(queue);
  }

  @Override
  public Optional<Depth> count(DurableQueue queue) throws BrokerException {
    return topology.count(queue);
  }

  @Override
  public Optional<GroupQueue.Status> status(Group group) throws BrokerException {
    return topology.status(group);
  }

  @Override
  public Optional<Set<String>> record(Group group, String name, Set<String> add, Set<String> remove)
      throws BrokerException {
    if (!name.equals(Group.PATTERNS)) {
      return records.update(group, name, add, remove);
    }
    for (String pattern : remove) {
      Optional<Set<String>> known = records.update(group, name, Set.of(), Set.of());
      if (known.filter(patterns -> !patterns.contains(pattern)).isPresent()) {
        // An earlier release binds a pattern without noting it, and a policy can empty the record.
        throw BrokerException.refused(
            BrokerException.noPattern(pattern, known.get()).getMessage()
                + " (if you are sure that it is, create the group with it once more, and then forget it)",
            null);
      }
      topology.unbind(group, pattern);
      recorded.clear();
      records.update(group, name, Set.of(), Set.of(pattern));
    }
    return Optional.empty(); // The bindings are the record.
  }

  @Override
  public void checkAddress(Group group) throws BrokerException {
    topology.checkAddress(group);
  }

  @Override
  public Archive archive(Channel channel) {
    return new RabbitArchive(channel, control, this::open, publishing);
  }

  @Override
  public Sender sender(Target target, Consumer<BrokerException> broken) throws BrokerException {
    if (target instanceof DurableQueue queue) {
      Topology.Routes routes = topology.routes(target);
      QueueKeeper.Kept kept = keeper.of(queue.group());
      Topology.Routes keeping = delay -> {
        kept.uses(delay);
        Topology.Route route = routes.of(delay);
        if (Layout.PARKED.equals(route.key())) {
          kept.beforeLetter();
        }
        return route;
      };
      return new RabbitSender(publishing, keeping, broken);
    }
    Channel channel = (Channel) target;
    watch.requireRebound(channel);
    return new RabbitSender(publishing, topology.routes(target), cause -> {
      if (Errors.is(AMQP.NOT_FOUND, cause)) {
        watch.vanished(channel);
      }
      broken.accept(cause);
    });
  }

  @Override
  public Receiver receive(Source source, Window window, Receiver.Listener listener)
      throws BrokerException {
    return source instanceof DurableQueue queue
        ? receive(queue, window, listener)
        : listen((TemporaryQueue) source, window, listener);
  }

  private Receiver receive(DurableQueue queue, Window window, Receiver.Listener listener)
      throws BrokerException {
    Group group = queue.group();
    Channel channel = group.channel();
    boolean main = queue.kind() == DurableQueue.Kind.MAIN;
    boolean counted = main && group.ordered() && count(Layout.members(group)).isPresent();
    Wire wire = wireFor(channel, queue);
    RabbitReceiver receiver = new RabbitReceiver(
        wire,
        Layout.name(queue),
        Layout.exchange(group),
        main && group.ordered() ? Resizing.FIXED : resizing(channel),
        window.messages(),
        listener,
        () -> release(wire, channel));
    if (counted) {
      receiver.attend(Layout.name(Layout.members(group)));
    }
    if (main && group.existingQueue() == null && channel.declare()) {
      watch.cover(channel, () -> {
        if (receiver.isOpen()) {
          control.bind(new Layout().group(group));
        }
      });
    }
    return receiver;
  }

  private Receiver listen(TemporaryQueue source, Window window, Receiver.Listener listener)
      throws BrokerException {
    Channel channel = source.channel();
    control.ensure(new Layout().channel(channel), channel);
    Wire wire = wireFor(channel, "broadcast on " + channel.name());
    ListenerQueue queue = new ListenerQueue(wire, source);
    Runnable afterClose = () -> {
      queue.delete();
      release(wire, channel);
    };
    try {
      queue.declare();
    } catch (BrokerException e) {
      afterClose.run();
      throw e;
    }
    RabbitReceiver receiver = new RabbitReceiver(
        wire, queue.name, null, resizing(channel), window.messages(), listener, afterClose);
    watch.cover(channel, () -> {
      if (receiver.isOpen()) {
        queue.bind();
      }
    });
    return receiver;
  }

  /** A hosted broker's cap is on the connection, so each receiver then gets its own. */
  private Wire wireFor(Channel channel, Object user) throws BrokerException {
    return channel.prefetchMax().isPresent() ? open(user.toString()) : receiving();
  }

  private static void release(Wire wire, Channel channel) {
    channel.prefetchMax().ifPresent(cap -> wire.close());
  }

  private static Resizing resizing(Channel channel) {
    return channel.prefetchMax().isPresent() ? Resizing.EXACT : Resizing.LOOSE;
  }

  @Override
  public Cursor browse(DurableQueue queue, boolean removing) throws BrokerException {
    if (Topology.isDeadLetters(queue)) {
      return new DeadLetterQueues(queue.group(), control).open(this::open, removing);
    }
    String name = Layout.name(queue);
    var found = control.queueOnceIdle(name);
    if (found.filter(idle -> idle.getConsumerCount() > 0).isPresent()) {
      throw BrokerException.busy(name);
    }
    var part = new RabbitCursor.Part(
        name, found.map(AMQP.Queue.DeclareOk::getMessageCount).orElse(0), List.of(queue.name()));
    return new RabbitCursor(
        this::open, queue.group(), List.of(part), RabbitCursor.Mode.READING, () -> {});
  }

  @Override
  public Optional<Lease> lease(DurableQueue queue) throws BrokerException {
    if (count(queue).filter(found -> found.consumers() == 0).isEmpty()) {
      return Optional.empty();
    }
    try {
      com.rabbitmq.client.Channel amqp = receiving().channel();
      amqp.basicConsume(
          Layout.name(queue), true, "", false, true, Map.of(), new DefaultConsumer(amqp));
      return Optional.of(new Lease() {
        @Override
        public void delete() throws BrokerException {
          topology.delete(queue);
        }

        @Override
        public void close() {
          Wire.close(amqp);
        }
      });
    } catch (IOException | ShutdownSignalException e) {
      if (Errors.is(AMQP.NOT_FOUND, e) || Errors.of(e).getMessage().contains("exclusive use")) {
        return Optional.empty();
      }
      throw Errors.of(e);
    }
  }

  @Override
  public void close() {
    if (!broken) {
      keeper.finish();
    }
    closed = true;
    keeper.close();
    watch.close();
    CompletableFuture.delayedExecutor(broken ? 0 : 2, TimeUnit.SECONDS, Runnable::run)
        .execute(() -> wires.forEach(Wire::cut));
    wires.forEach(Wire::close);
  }
}
