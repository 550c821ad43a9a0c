package dev.tidings.rabbitmq;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Group;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How to reach one RabbitMQ node or cluster. */
final class RabbitBroker implements Broker {
  private static final Logger LOG = LoggerFactory.getLogger(RabbitBroker.class);
  private static final String HEARTBEAT = "heartbeat";

  /**
   * The largest body that any supported RabbitMQ takes by default. A message that we could not read
   * would be stuck.
   */
  private static final int LARGEST_BODY = (128 << 20) + 1;

  private final Endpoint endpoint;
  private final @Nullable SSLContext tls;
  private final int heartbeatSeconds;
  private final Map<String, Long> vanishedAt = new ConcurrentHashMap<>();

  RabbitBroker(Endpoint endpoint) throws BrokerException {
    this.endpoint = endpoint;
    boolean secure = endpoint.scheme().equals("amqps");
    if (endpoint.hosts().get(0).name().isEmpty()) {
      throw BrokerException.refused("it needs a host, as in amqp://host:5672", null);
    }
    if (!secure && endpoint.hasStores()) {
      throw BrokerException.refused(
          "a TLS store is set, but amqp:// is not encrypted; use amqps://", null);
    }
    for (String parameter : endpoint.parameters().keySet()) {
      if (!parameter.equals(HEARTBEAT)) {
        throw BrokerException.refused(
            "'" + parameter + "' is unknown; the only parameter is '" + HEARTBEAT + "'", null);
      }
    }
    String heartbeat = endpoint.parameters().getOrDefault(HEARTBEAT, "5");
    if (!heartbeat.matches("[1-9]\\d{0,3}")) {
      throw BrokerException.refused("'" + HEARTBEAT + "' is a number of seconds above zero", null);
    }
    this.heartbeatSeconds = Integer.parseInt(heartbeat);
    this.tls = secure ? endpoint.sslContext() : null;
  }

  @Override
  public String system() {
    return "rabbitmq";
  }

  @Override
  public String attributePrefix() {
    return "cloudEvents:";
  }

  @Override
  public Connection connect(Endpoint.Host host, Consumer<BrokerException> lost)
      throws BrokerException {
    return new RabbitConnection(
        purpose -> Wire.open(factory(host), tls, purpose), vanishedAt, lost);
  }

  private ConnectionFactory factory(Endpoint.Host host) {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(host.name());
    factory.setPort(host.port());
    factory.setVirtualHost(virtualHost());
    if (endpoint.username() != null) {
      factory.setUsername(endpoint.username());
    }
    if (endpoint.password() != null) {
      factory.setPassword(endpoint.password());
    }
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat(heartbeatSeconds);
    factory.setConnectionTimeout(5000);
    factory.setChannelRpcTimeout(20_000);
    factory.setMaxInboundMessageBodySize(LARGEST_BODY);
    factory.setThreadFactory(Wire.THREADS);
    factory.setExceptionHandler(new ForgivingExceptionHandler() {
      @Override
      protected void log(String message, Throwable error) {
        LOG.debug(message, error); // Each of these also reaches the core, which reports it once.
      }
    });
    return factory;
  }

  private String virtualHost() {
    return endpoint.path().isEmpty() ? "/" : endpoint.path();
  }

  @Override
  public String definitions(Group group) {
    Layout layout =
        new Layout().group(group).retries(group).parked(group).record(group, Group.STARTS);
    if (group.existingQueue() == null) {
      layout.owner(Layout.exchange(group), group.channel());
    }
    return (group.ordered() ? layout.orderedMark(group).side(Layout.members(group)) : layout)
        .definitions(virtualHost());
  }

  @Override
  public void close() {}
}
