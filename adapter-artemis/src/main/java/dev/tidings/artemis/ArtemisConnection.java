package dev.tidings.artemis;

import dev.tidings.GroupQueue;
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
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Source;
import dev.tidings.spi.Target;
import dev.tidings.spi.TemporaryQueue;
import dev.tidings.spi.Window;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.ActiveMQExceptionType;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientSession;

/** The two JMS connections to one Artemis: one that sends, and one for everything else. */
final class ArtemisConnection implements Connection, HistorySupport {
  private final JmsConnection receiving;
  private final JmsConnection sending;
  private final Topology topology;
  private final Records records;
  private final Unconvertible unconvertible;

  /** The one thread that watches every consumer, and checks what was sent to single queues. */
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
      1, Background::thread, new ThreadPoolExecutor.DiscardPolicy());

  ArtemisConnection(JmsConnection receiving, JmsConnection sending) {
    this.receiving = receiving;
    this.sending = sending;
    this.topology = new Topology(receiving);
    this.records = new Records(topology);
    this.unconvertible = new Unconvertible(receiving);
  }

  @Override
  public void declare(DurableQueue queue) throws BrokerException {
    topology.declare(queue);
  }

  @Override
  public void delete(DurableQueue queue) throws BrokerException {
    if (queue.kind() != DurableQueue.Kind.MAIN) {
      topology.delete(Topology.name(queue));
      return;
    }
    Group group = queue.group();
    if (brokerHasParked()
        && BrokersDeadLetters.manage(receiving, "removeMessages", group).isEmpty()) {
      try (Cursor cursor = cursor(group.deadLetters(), 0, true)) {
        for (List<Received> page = cursor.next(1000); !page.isEmpty(); page = cursor.next(1000)) {
          cursor.remove(page);
          page.forEach(message -> message.message().body().free());
        }
      }
    }
    delete(group.deadLetters());
    delete(group.catchUp());
    if (group.existingQueue() == null) {
      topology.delete(Topology.name(queue));
    }
    records.delete(group);
  }

  @Override
  public Optional<Depth> count(DurableQueue queue) throws BrokerException {
    return Optional.of(topology.queue(Topology.name(queue)))
        .filter(ClientSession.QueueQuery::isExists)
        .map(found -> new Depth(
            found.getMessageCount(),
            found.getConsumerCount(),
            Boolean.TRUE.equals(found.isExclusive())));
  }

  @Override
  public Optional<GroupQueue.Status> status(Group group) throws BrokerException {
    // The count includes what is unacknowledged or waiting for a retry.
    Optional<Depth> main = count(group.queue());
    if (main.isEmpty()) {
      return Optional.empty();
    }
    long dead = count(group.deadLetters()).map(Depth::messages).orElse(0L);
    OptionalLong parked = brokerHasParked() ? countParked(group) : OptionalLong.of(0);
    List<String> unseen = parked.isPresent()
        ? List.of()
        : List.of("this account may not look for the group's messages in the broker's own "
            + BrokersDeadLetters.QUEUE);
    return Optional.of(new GroupQueue.Status(
        main.get().messages(), dead + parked.orElse(0), main.get().consumers(), unseen));
  }

  private boolean brokerHasParked() throws BrokerException {
    return topology.queue(BrokersDeadLetters.QUEUE).getMessageCount() > 0;
  }

  private OptionalLong countParked(Group group) throws BrokerException {
    OptionalLong all = BrokersDeadLetters.manage(receiving, "countMessages", group);
    if (all.isPresent()) {
      return all;
    }
    try (JmsSession session = receiving.session()) {
      BrokersDeadLetters letters = new BrokersDeadLetters(session, group, false);
      long count = 0;
      while (Errors.call(() -> letters.next() != null)) {
        count++;
      }
      return letters.isForbidden() ? OptionalLong.empty() : OptionalLong.of(count);
    }
  }

  @Override
  public Sender sender(Target target, Consumer<BrokerException> broken) throws BrokerException {
    if (target instanceof Channel channel) {
      topology.declare(channel);
      return new ArtemisSender(
          sending, channel.address(), RoutingType.MULTICAST, channel.text(), broken);
    }
    DurableQueue queue = (DurableQueue) target;
    if (queue.kind() != DurableQueue.Kind.MAIN) {
      topology.declare(queue);
    }
    return new QueueSender(sending, topology.require(queue), topology, timer, broken);
  }

  @Override
  public Receiver receive(Source source, Window window, Receiver.Listener listener)
      throws BrokerException {
    Receiver receiver;
    if (source instanceof TemporaryQueue temporary) {
      String queue = topology.createTemporary(temporary.channel());
      receiver = new ArtemisReceiver(
          receiving, queue, listener, unconvertible, timer, () -> topology.delete(queue));
    } else {
      receiver = new ArtemisReceiver(
          receiving,
          Topology.name((DurableQueue) source),
          listener,
          unconvertible,
          timer,
          () -> {});
    }
    try {
      receiver.resize(window);
      return receiver;
    } catch (BrokerException | RuntimeException | Error e) {
      receiver.close();
      throw e;
    }
  }

  @Override
  public Cursor browse(DurableQueue queue, boolean removing) throws BrokerException {
    Depth depth = count(queue).orElse(new Depth(0, 0, false));
    if (depth.consumers() > 0) {
      throw BrokerException.busy(Topology.name(queue));
    }
    return cursor(queue, depth.messages(), removing);
  }

  private Cursor cursor(DurableQueue queue, long count, boolean removing) throws BrokerException {
    boolean brokersToo = queue.equals(queue.group().deadLetters()) && brokerHasParked();
    JmsSession session = receiving.session();
    return new QueueCursor(
        session,
        Topology.name(queue),
        count,
        removing,
        brokersToo ? new BrokersDeadLetters(session, queue.group(), removing) : null,
        broken -> sender(queue, broken));
  }

  /** The queue allows one consumer. */
  @Override
  public Optional<Lease> lease(DurableQueue queue) throws BrokerException {
    // Looking first keeps a refusal out of the broker's log.
    if (count(queue).filter(depth -> depth.consumers() == 0).isEmpty()) {
      return Optional.empty();
    }
    JmsSession session = receiving.session();
    try {
      ClientConsumer holder = Errors.call(() -> session.consumer(Topology.name(queue), null, 0));
      return Optional.of(new Lease() {
        @Override
        public void delete() throws BrokerException {
          Errors.run(holder::close);
          topology.delete(Topology.name(queue));
        }

        @Override
        public void close() {
          session.close();
        }
      });
    } catch (BrokerException e) {
      session.close();
      if (Errors.is(e, ActiveMQExceptionType.MAX_CONSUMER_LIMIT_EXCEEDED)
          || Errors.is(e, ActiveMQExceptionType.QUEUE_DOES_NOT_EXIST)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public Optional<Set<String>> record(Group group, String name, Set<String> add, Set<String> remove)
      throws BrokerException {
    return records.change(group, name, add, remove);
  }

  @Override
  public void checkAddress(Group group) throws BrokerException {
    topology.checkAddress(group);
  }

  @Override
  public Archive archive(Channel channel) {
    return new ArtemisArchive(channel, topology, receiving);
  }

  @Override
  public void close() {
    timer.shutdown();
    if (receiving.isLost() || sending.isLost()) {
      receiving.cut();
      sending.cut();
    }
    receiving.close();
    sending.close();
  }
}
