package dev.tidings.artemis;

import dev.tidings.spi.Adapter;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Endpoint;
import java.util.Set;
import org.apache.activemq.artemis.api.core.TransportConfiguration;

/** Serves {@code tcp://} URLs. Tidings finds it on the class path. */
public final class ArtemisAdapter implements Adapter {
  /** Makes one. */
  public ArtemisAdapter() {}

  /**
   * Gives a broker that is reached by a connector of the caller's own, such as one in this process.
   *
   * @param onClose run when the bus has finished with the broker
   */
  public static Broker through(TransportConfiguration connector, Runnable onClose) {
    return new ArtemisBroker(new Dialer() {
      @Override
      public ArtemisWire dial(Endpoint.Host host, boolean confirming) throws BrokerException {
        return new ArtemisWire(connector, confirming, -1, null, null);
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
  public Broker open(Endpoint endpoint) throws BrokerException {
    return new ArtemisBroker(new TcpDialer(endpoint));
  }
}
