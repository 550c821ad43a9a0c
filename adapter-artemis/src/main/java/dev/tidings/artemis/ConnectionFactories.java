package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Endpoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.utils.PasswordMaskingUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the hosts, credentials and transport settings of an application's connection factory.
 * Tidings connects through factories of its own, so no other setting of that one can lose a
 * message.
 */
final class ConnectionFactories {
  static final String IN_VM = "vm";
  static final String IN_VM_CONNECTOR =
      "org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnectorFactory";
  static final String SERVER_ID = "serverId";

  private static final Logger LOG = LoggerFactory.getLogger(ConnectionFactories.class);

  /** How Spring's wrappers and the pooled-jms pool give the factory that they wrap. */
  private static final List<String> GETTERS =
      List.of("getTargetConnectionFactory", "getConnectionFactory");

  private static final int MOST_WRAPPERS = 10;

  private ConnectionFactories() {}

  static Endpoint endpointOf(Object given) throws BrokerException {
    ActiveMQConnectionFactory factory = unwrap(given);
    TransportConfiguration[] connectors = factory.getStaticConnectors();
    if (factory.getDiscoveryGroupConfiguration() != null || connectors.length == 0) {
      throw refused("it finds its brokers through a discovery group; list their hosts instead");
    }
    String interceptors =
        (factory.getIncomingInterceptorList() + " " + factory.getOutgoingInterceptorList()).strip();
    if (!interceptors.isEmpty()) {
      throw refused("its interceptors (" + interceptors + ") could drop or change messages");
    }
    String transport = connectors[0].getFactoryClassName();
    boolean inVm = transport.equals(IN_VM_CONNECTOR);
    if (!inVm && !transport.equals(TcpDialer.CONNECTOR)) {
      throw refused("its connector " + transport + " is neither tcp:// nor vm://");
    }
    List<Endpoint.Host> hosts = new ArrayList<>();
    Map<String, String> parameters = options(connectors[0]);
    for (TransportConfiguration connector : connectors) {
      if (!connector.getFactoryClassName().equals(transport)
          || !options(connector).equals(parameters)) {
        throw refused("its connectors differ in more than their hosts and ports");
      }
      hosts.add(host(connector.getParams(), inVm));
    }
    long ttl = factory.getConnectionTTL();
    if (ttl > 0 && ttl != ActiveMQClient.DEFAULT_CONNECTION_TTL) {
      parameters.put(TcpDialer.TTL, Long.toString(ttl));
    }
    logUnused(factory);
    return new Endpoint(
        inVm ? IN_VM : "tcp",
        hosts,
        "",
        parameters,
        unmask(factory.getUser(), factory),
        unmask(factory.getPassword(), factory),
        null,
        null);
  }

  private static ActiveMQConnectionFactory unwrap(Object given) throws BrokerException {
    Object factory = given;
    for (int depth = 0; depth < MOST_WRAPPERS; depth++) {
      if (factory instanceof ActiveMQConnectionFactory artemis) {
        return artemis;
      }
      factory = wrappedBy(factory).orElse(factory);
    }
    throw refused(factory.getClass().getName() + " is not Artemis's "
        + ActiveMQConnectionFactory.class.getName() + ", or a cache or pool of one");
  }

  private static Optional<Object> wrappedBy(Object wrapper) {
    for (String getter : GETTERS) {
      try {
        return Optional.ofNullable(wrapper.getClass().getMethod(getter).invoke(wrapper));
      } catch (ReflectiveOperationException e) {
        // It is not this kind of wrapper.
      }
    }
    return Optional.empty();
  }

  private static Map<String, String> options(TransportConfiguration connector) {
    Map<String, String> options = new HashMap<>();
    connector.getParams().forEach((name, value) -> options.put(name, String.valueOf(value)));
    options.keySet().removeAll(List.of("host", "port", SERVER_ID));
    options.keySet().removeIf(name -> !TcpDialer.isConnectorOption(name));
    return options;
  }

  private static Endpoint.Host host(Map<String, Object> parameters, boolean inVm) {
    return inVm
        ? new Endpoint.Host(String.valueOf(parameters.getOrDefault(SERVER_ID, 0)), -1)
        : new Endpoint.Host(
            String.valueOf(parameters.getOrDefault("host", "localhost")),
            Integer.parseInt(String.valueOf(parameters.getOrDefault("port", -1))));
  }

  private static @Nullable String unmask(@Nullable String text, ActiveMQConnectionFactory factory)
      throws BrokerException {
    try {
      return PasswordMaskingUtil.resolveMask(text, factory.getPasswordCodec());
    } catch (Exception e) {
      throw refused("its passwordCodec cannot unmask its user or password");
    }
  }

  private static void logUnused(ActiveMQConnectionFactory factory) {
    Map<String, Boolean> set = new TreeMap<>(Map.of(
        "preAcknowledge",
        factory.isPreAcknowledge(),
        "blockOnDurableSend",
        !factory.isBlockOnDurableSend(),
        "confirmationWindowSize",
        factory.getConfirmationWindowSize() >= 0,
        "reconnectAttempts",
        factory.getReconnectAttempts() != 0,
        "ha",
        factory.isHA(),
        "clientID",
        factory.getClientID() != null,
        "groupID",
        factory.getGroupID() != null,
        "autoGroup",
        factory.isAutoGroup()));
    set.values().removeIf(isSet -> !isSet);
    if (!set.isEmpty()) {
      LOG.info(
          "The connection factory's settings {} are not used: Tidings sees to reconnection, confirmation and flow control",
          set.keySet());
    }
  }

  private static BrokerException refused(String reason) {
    return BrokerException.refused(reason, null);
  }
}
