package dev.tidings.artemis;

import dev.tidings.GroupQueue;
import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Depth;
import dev.tidings.spi.Group;
import dev.tidings.spi.Prefetch;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientSession;

/** The two connections to one Artemis: one that sends, and one for everything else. */
final class ArtemisConnection implements Connection {
  private final ArtemisWire receiving;
  private final ArtemisWire sending;
  private final Topology topology;
  private volatile boolean broken;

  ArtemisConnection(
      ArtemisWire receiving,
      ArtemisWire sending,
      Topology topology,
      Consumer<BrokerException> lost) {
    this.receiving = receiving;
    this.sending = sending;
    this.topology = topology;
    for (ArtemisWire wire : List.of(receiving, sending)) {
      wire.onLoss(cause -> {
        broken = true;
        lost.accept(cause);
      });
    }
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
  public Optional<Set<String>> patterns(Group group) throws BrokerException {
    return topology.patterns(group);
  }

  @Override
  public Optional<GroupQueue.Status> status(Group group) throws BrokerException {
    // The count includes what is unacknowledged or waiting for a retry.
    ClientSession.QueueQuery main = topology.queue(group.queue());
    if (!main.isExists()) {
      return Optional.empty();
    }
    long dead = topology.queue(group.deadQueue()).getMessageCount();
    List<String> unseen = new ArrayList<>();
    try (ArtemisCursor cursor = cursor(group, false, 0)) {
      for (List<Received> page = cursor.next(1000); !page.isEmpty(); page = cursor.next(1000)) {
        dead += page.size();
      }
      if (cursor.wasKeptFromBrokersQueue()) {
        unseen.add("this account may not look for the group's messages in the broker's own "
            + ArtemisCursor.BROKERS_QUEUE);
      }
    }
    return Optional.of(
        new GroupQueue.Status(main.getMessageCount(), dead, main.getConsumerCount(), unseen));
  }

  @Override
  public Optional<Depth> depth(Group group) throws BrokerException {
    return Optional.of(topology.queue(group.queue()))
        .filter(ClientSession.QueueQuery::isExists)
        .map(queue -> new Depth(queue.getMessageCount(), queue.getConsumerCount()));
  }

  @Override
  public boolean isOrdered(Group group) throws BrokerException {
    return Boolean.TRUE.equals(topology.queue(group.queue()).isExclusive());
  }

  @Override
  public Archive archive(Channel channel) {
    return new ArtemisArchive(channel, topology, receiving);
  }

  @Override
  public void delete(Group group) throws BrokerException {
    try (Cursor cursor = cursor(group, true, 0)) {
      for (List<Received> page = cursor.next(1000); !page.isEmpty(); page = cursor.next(1000)) {
        cursor.remove(page);
      }
    }
    topology.delete(group);
  }

  @Override
  public ArtemisSender sender(Target target, Consumer<BrokerException> broken)
      throws BrokerException {
    Topology.Address address = topology.declare(target);
    return new ArtemisSender(sending.session(), address, topology, broken);
  }

  @Override
  public Receiver receive(Group group, Prefetch prefetch, Receiver.Listener listener)
      throws BrokerException {
    return new ArtemisReceiver(
        receiving.session(),
        QueueConfiguration.of(group.queue()),
        prefetch.bufferBytes(),
        listener);
  }

  @Override
  public Receiver listen(
      Channel channel, Set<String> patterns, Prefetch prefetch, Receiver.Listener listener)
      throws BrokerException {
    topology.declare(new Target.Everyone(channel));
    QueueConfiguration queue = QueueConfiguration.of(
            channel.objectName("@listener." + UUID.randomUUID()))
        .setAddress(channel.address())
        .setRoutingType(RoutingType.MULTICAST)
        .setDurable(false)
        .setTemporary(true);
    return new ArtemisReceiver(receiving.session(), queue, prefetch.bufferBytes(), listener);
  }

  @Override
  public Optional<Cursor> deadLetters(Group group, boolean removing) throws BrokerException {
    ClientSession.QueueQuery dead = topology.queue(group.deadQueue());
    if (!dead.isExists() && !topology.queue(group.queue()).isExists()) {
      return Optional.empty();
    }
    if (dead.getConsumerCount() > 0) {
      throw BrokerException.busy(group);
    }
    return Optional.of(cursor(group, removing, dead.getMessageCount()));
  }

  private ArtemisCursor cursor(Group group, boolean removing, long count) throws BrokerException {
    boolean brokersToo = topology.queue(ArtemisCursor.BROKERS_QUEUE).getMessageCount() > 0;
    return new ArtemisCursor(
        receiving.session(),
        group,
        removing,
        count,
        brokersToo,
        () -> sender(new Target.Dead(group), cause -> {}));
  }

  @Override
  public void close() {
    if (broken) {
      receiving.cut();
      sending.cut();
    }
    receiving.close();
    sending.close();
  }
}
