package dev.tidings.artemis;

import dev.tidings.spi.Adapter;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.ConnectionFactorySupport;
import dev.tidings.spi.Endpoint;
import java.util.Map;
import java.util.Set;
import org.apache.activemq.artemis.api.core.TransportConfiguration;

/**
 * Serves {@code tcp://} URLs, and an application's own Artemis {@code ConnectionFactory}. Tidings
 * finds it on the class path.
 */
public final class ArtemisAdapter implements Adapter, ConnectionFactorySupport {
  /** Creates one. */
  public ArtemisAdapter() {}

  /**
   * Returns a broker that is reached by a connector of the caller's own, such as one in this
   * process.
   *
   * @param onClose run when the bus has finished with the broker
   */
  public static Broker through(TransportConfiguration connector, Runnable onClose) {
    return new ArtemisBroker(new Dialer() {
      @Override
      public JmsConnection dial(Endpoint.Host host, boolean confirming) throws BrokerException {
        return new JmsConnection(connector, confirming, -1, null, null);
      }

      @Override
      public void close() {
        onClose.run();
      }
    });
  }

  @Override
  public Set<String> schemes() {
    return Set.of("tcp");
  }

  @Override
  public Endpoint endpointOf(Object connectionFactory) throws BrokerException {
    return ConnectionFactories.endpointOf(connectionFactory);
  }

  @Override
  public Broker open(Endpoint endpoint) throws BrokerException {
    if (endpoint.scheme().equals(ConnectionFactories.IN_VM)) {
      return new ArtemisBroker((host, confirming) -> new JmsConnection(
          new TransportConfiguration(
              ConnectionFactories.IN_VM_CONNECTOR,
              Map.of(ConnectionFactories.SERVER_ID, host.name())),
          confirming,
          -1,
          endpoint.username(),
          endpoint.password()));
    }
    return new ArtemisBroker(new TcpDialer(endpoint));
  }
}
