package dev.tidings.artemis;

import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Group;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One Artemis, or a primary with its backups. */
final class ArtemisBroker implements Broker {
  private final Dialer dialer;

  ArtemisBroker(Dialer dialer) {
    this.dialer = dialer;
  }

  @Override
  public String system() {
    return "activemq";
  }

  @Override
  public String attributePrefix() {
    return "ce_";
  }

  @Override
  public Connection connect(Endpoint.Host host, Consumer<BrokerException> lost)
      throws BrokerException {
    // The broker keeps a confirming connection's sessions after it drops, in case it returns.
    // Consumers on it would sit on their messages all that time.
    JmsConnection receiving = dialer.dial(host, false);
    JmsConnection sending;
    try {
      sending = dialer.dial(host, true);
    } catch (BrokerException e) {
      receiving.close();
      throw e;
    }
    Connection connection = new ArtemisConnection(receiving, sending);
    try {
      receiving.onLoss(lost);
      sending.onLoss(lost);
      return connection;
    } catch (BrokerException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public String definitions(Group group) {
    return Definitions.addresses(
        Topology.queues(group),
        Stream.of(Group.STARTS, Group.FORGOTTEN)
            .map(record -> Records.address(group, record))
            .toList());
  }

  @Override
  public void close() {
    dialer.close();
  }
}
