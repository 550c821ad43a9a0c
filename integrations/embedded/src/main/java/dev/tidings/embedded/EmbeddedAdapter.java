package dev.tidings.embedded;

import static java.util.Objects.requireNonNull;

import dev.tidings.artemis.ArtemisAdapter;
import dev.tidings.spi.Adapter;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Serves {@code embedded:} and {@code embedded:DIR}. The buses of a process that give the same URL
 * share one broker, which stops when the last of them closes.
 */
public final class EmbeddedAdapter implements Adapter {
  private static final Map<Optional<Path>, Shared> RUNNING = new HashMap<>();

  private static final class Shared {
    final EmbeddedBroker broker;
    int users;

    Shared(EmbeddedBroker broker) {
      this.broker = broker;
    }
  }

  /** Makes one. */
  public EmbeddedAdapter() {}

  @Override
  public Set<String> schemes() {
    return Set.of("embedded");
  }

  @Override
  public Broker open(Endpoint endpoint) throws BrokerException {
    if (!endpoint.hosts().get(0).name().isEmpty()) {
      throw BrokerException.refused("it takes no host; write embedded: or embedded:DIR", null);
    }
    if (endpoint.path().matches("#\\d+")) {
      EmbeddedBroker broker = EmbeddedBroker.inMemoryAt(endpoint.path());
      if (broker == null) {
        throw BrokerException.refused("that in-memory broker is not running", null);
      }
      return ArtemisAdapter.through(broker.connector(), () -> {});
    }
    Optional<Path> folder = Optional.of(endpoint.path())
        .filter(path -> !path.isEmpty())
        .map(path -> Path.of(path).toAbsolutePath().normalize());
    synchronized (RUNNING) {
      Shared shared = RUNNING.get(folder);
      if (shared == null) {
        try {
          shared = new Shared(EmbeddedBroker.inProcess(folder.orElse(null)));
        } catch (IOException e) {
          throw BrokerException.refused(String.valueOf(e.getMessage()), e);
        }
        RUNNING.put(folder, shared);
      }
      shared.users++;
      return ArtemisAdapter.through(shared.broker.connector(), () -> release(folder));
    }
  }

  private static void release(Optional<Path> folder) {
    synchronized (RUNNING) {
      Shared shared = requireNonNull(RUNNING.get(folder));
      if (--shared.users == 0) {
        RUNNING.remove(folder);
        shared.broker.close();
      }
    }
  }
}
