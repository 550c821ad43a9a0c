package dev.tidings.artemis;

import dev.tidings.contracts.Spelling;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.api.core.client.ServerLocator;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects as a {@code tcp://} URL says. */
final class TcpDialer implements Dialer {
  static final String TTL = "connectionTTL";
  static final String CONNECTOR =
      "org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnectorFactory";

  private static final Logger LOG = LoggerFactory.getLogger(TcpDialer.class);
  private static final String TLS = "sslEnabled";
  private static final List<String> USUAL_OPTIONS = List.of(
      TLS,
      "trustStorePath",
      "trustStorePassword",
      "trustStoreType",
      "trustAll",
      "keyStorePath",
      "keyStorePassword",
      "keyStoreType",
      "keyStoreAlias",
      "verifyHost",
      "sniHost",
      "enabledProtocols",
      "enabledCipherSuites");
  private static final int DEFAULT_PORT = 61616;
  private static final int CONNECT_MILLIS = 5000;

  private final Endpoint endpoint;
  private final Map<String, Object> parameters = new HashMap<>();
  private final long ttlMillis;
  private final @Nullable SSLContext tls;

  TcpDialer(Endpoint endpoint) throws BrokerException {
    this.endpoint = endpoint;
    if (endpoint.hosts().get(0).name().isEmpty() || !endpoint.path().isEmpty()) {
      throw BrokerException.refused("it needs a host and no path, as in tcp://host:61616", null);
    }
    String ttl = endpoint.parameters().getOrDefault(TTL, "10000");
    if (!ttl.matches("[1-9]\\d{2,8}")) {
      throw BrokerException.refused(
          "'" + TTL + "' is a number of milliseconds, at least 100", null);
    }
    ttlMillis = Long.parseLong(ttl);
    parameters.put("connect-timeout-millis", CONNECT_MILLIS);
    for (var parameter : endpoint.parameters().entrySet()) {
      accept(parameter.getKey(), parameter.getValue());
    }
    store(endpoint.trustStore(), "trustStorePath", "trustStorePassword");
    store(endpoint.keyStore(), "keyStorePath", "keyStorePassword");
    // Where the URL has TLS options of its own, only Artemis knows what they amount to.
    boolean ownOptions = endpoint.parameters().keySet().stream()
        .anyMatch(key -> key.matches("(trust|keyStore|verifyHost|sni).*"));
    boolean secure = Boolean.parseBoolean(String.valueOf(parameters.get(TLS)));
    tls = secure && !ownOptions ? endpoint.sslContext() : null;
  }

  private void accept(String name, String value) throws BrokerException {
    if (name.equals(TLS) && !value.matches("(?i)true|false")) {
      throw BrokerException.refused("'" + name + "' is true or false", null);
    } else if (isConnectorOption(name)) {
      parameters.put(name, value);
    } else if (name.equals("ha")
        || Arrays.stream(ServerLocator.class.getMethods())
            .anyMatch(m -> m.getName().equalsIgnoreCase("set" + name))) {
      if (!name.equals(TTL)) {
        LOG.info(
            "The URL's parameter '{}' is not used: Tidings sees to reconnection, confirmation and flow control",
            name);
      }
    } else {
      throw BrokerException.refused(
          "the parameter '" + name + "' is unknown" + Spelling.hint(name, USUAL_OPTIONS), null);
    }
  }

  /** Asks the client's URL parser, which sorts a connector's options from all others. */
  static boolean isConnectorOption(String name) {
    if (USUAL_OPTIONS.contains(name)) {
      return true;
    }
    try (var parsed = new ActiveMQConnectionFactory("tcp://localhost:1?" + name + "=1")) {
      return parsed.getStaticConnectors()[0].getParams().containsKey(name);
    } catch (IllegalStateException e) {
      return false;
    }
  }

  private void store(Endpoint.@Nullable Store store, String pathKey, String passwordKey) {
    if (store != null) {
      parameters.put(TLS, true);
      parameters.put(pathKey, store.file().toString());
      if (store.password() != null) {
        parameters.put(passwordKey, store.password());
      }
    }
  }

  @Override
  public JmsConnection dial(Endpoint.Host host, boolean confirming) throws BrokerException {
    int port = host.port() < 0 ? DEFAULT_PORT : host.port();
    Map<String, Object> all = new HashMap<>(parameters);
    all.put("host", host.name());
    all.put("port", port);
    try {
      return new JmsConnection(
          new TransportConfiguration(CONNECTOR, all),
          confirming,
          ttlMillis,
          endpoint.username(),
          endpoint.password());
    } catch (BrokerException e) {
      throw explain(host.name(), port, e);
    }
  }

  /** The client only says that it could not connect. Trying the same by hand tells why. */
  private BrokerException explain(String host, int port, BrokerException vague) {
    try (Socket socket = tls == null ? new Socket() : tls.getSocketFactory().createSocket()) {
      socket.connect(new InetSocketAddress(host, port), 1000);
      socket.setSoTimeout(1000);
      if (socket instanceof SSLSocket secure) {
        SSLParameters checks = secure.getSSLParameters();
        checks.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(checks);
        secure.startHandshake();
        // Under TLS 1.3, a broker that wants a client certificate says so only now.
        secure.getInputStream().read();
      }
      return vague;
    } catch (java.net.SocketTimeoutException e) {
      return vague;
    } catch (IOException e) {
      return BrokerException.network(e);
    }
  }
}
