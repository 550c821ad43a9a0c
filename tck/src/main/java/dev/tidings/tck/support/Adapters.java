package dev.tidings.tck.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.spi.Adapter;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Endpoint;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** Reaches the adapter under test without a bus. */
public final class Adapters {
  private Adapters() {}

  /** Returns the adapter on the class path that serves a URL scheme. */
  public static Adapter of(String scheme) {
    return ServiceLoader.load(Adapter.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(adapter -> adapter.schemes().contains(scheme))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No adapter serves the scheme " + scheme));
  }

  /** Connects to a URL with one host, until the test ends. */
  public static Connection connect(BaseStage stage, String url, Consumer<BrokerException> lost)
      throws BrokerException {
    Endpoint endpoint = parse(URI.create(url));
    Broker broker = stage.closeLater(of(endpoint.scheme()).open(endpoint));
    return stage.closeLater(broker.connect(endpoint.hosts().get(0), lost));
  }

  private static Endpoint parse(URI url) {
    String[] login =
        url.getUserInfo() == null ? new String[0] : url.getUserInfo().split(":", 2);
    Map<String, String> parameters = new HashMap<>();
    if (url.getRawQuery() != null) {
      for (String parameter : url.getRawQuery().split("&", -1)) {
        String[] parts = URLDecoder.decode(parameter, UTF_8).split("=", 2);
        parameters.put(parts[0], parts.length > 1 ? parts[1] : "");
      }
    }
    return new Endpoint(
        url.getScheme(),
        List.of(new Endpoint.Host(url.getHost(), url.getPort())),
        url.getPath().replaceFirst("^/", ""),
        parameters,
        login.length > 0 ? login[0] : null,
        login.length > 1 ? login[1] : null,
        null,
        null);
  }
}
