package dev.tidings.internal.link;

import static java.util.Objects.requireNonNull;

import dev.tidings.Health;
import dev.tidings.contracts.Spelling;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.spi.Adapter;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.ConnectionFactorySupport;
import dev.tidings.spi.Endpoint;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The brokers of one bus, and which channel uses which. */
public final class Links implements AutoCloseable {
  /** So that a missing dependency gets a better answer than "unknown scheme". */
  private static final Map<String, String> ARTIFACTS = Map.of(
      "amqp", "tidings-adapter-rabbitmq",
      "amqps", "tidings-adapter-rabbitmq",
      "tcp", "tidings-adapter-artemis",
      "embedded", "tidings-embedded");

  private final Settings settings;
  private final Map<String, Link> byName = new LinkedHashMap<>();

  /**
   * Finds an adapter for each broker's URL, and adds what is wrong to problems. Nothing is
   * connected yet.
   *
   * @param connectionFactory leads to the main broker, if that has no URL
   */
  public Links(
      Settings settings,
      @Nullable Object connectionFactory,
      ClassLoader loader,
      Collection<String> problems) {
    this.settings = settings;
    Map<String, Adapter> adapters = new TreeMap<>();
    for (Adapter adapter : ServiceLoader.load(Adapter.class, loader)) {
      adapter.schemes().forEach(scheme -> adapters.put(scheme, adapter));
    }
    if (connectionFactory != null && !settings.brokers().containsKey(Settings.MAIN_BROKER)) {
      openFactory(connectionFactory, adapters.values(), problems);
    }
    settings.brokers().forEach((name, endpoint) -> {
      String place = name.equals(Settings.MAIN_BROKER)
          ? "tidings.broker.url: "
          : "tidings.brokers." + name + ".url: ";
      String scheme = endpoint.scheme();
      Adapter adapter = adapters.get(scheme);
      if (adapter != null) {
        try {
          open(name, endpoint, adapter);
        } catch (BrokerException e) {
          problems.add(place + e.getMessage());
        }
      } else if (ARTIFACTS.containsKey(scheme)) {
        problems.add(place + "the scheme '" + scheme + "' needs dev.tidings:"
            + ARTIFACTS.get(scheme) + " on the class path");
      } else {
        Set<String> known = new TreeSet<>(ARTIFACTS.keySet());
        known.addAll(adapters.keySet());
        problems.add(place + "the scheme '" + scheme + "' is none of " + String.join(", ", known)
            + Spelling.hint(scheme, known));
      }
    });
  }

  private void open(String name, Endpoint endpoint, Adapter adapter) throws BrokerException {
    byName.put(
        name,
        new Link(name, endpoint, adapter.open(endpoint), settings.get(Setting.CONNECT_TIMEOUT)));
  }

  private void openFactory(
      Object factory, Collection<Adapter> adapters, Collection<String> problems) {
    String reason = "it needs dev.tidings:tidings-adapter-artemis on the class path";
    for (Adapter adapter : adapters) {
      if (adapter instanceof ConnectionFactorySupport support) {
        try {
          Endpoint endpoint = settings.endpoint(Settings.MAIN_BROKER, support.endpointOf(factory));
          open(Settings.MAIN_BROKER, endpoint, adapter);
          return;
        } catch (BrokerException e) {
          reason = e.getMessage();
        }
      }
    }
    problems.add(
        "tidings.broker.url is not set, and the connection factory cannot be used: " + reason);
  }

  /**
   * Connects to every broker and does some other work meanwhile, or throws
   * {@link BrokerUnavailableException}.
   */
  public void connect(Runnable meanwhile) {
    Deadline deadline = Deadline.in(settings.get(Setting.CONNECT_TIMEOUT));
    byName.values().forEach(Link::start);
    meanwhile.run();
    byName.values().forEach(link -> link.await(deadline));
  }

  /** Gives the broker that a channel is published to. */
  public Link publishing(String channel) {
    return requireNonNull(
        byName.get(settings.find(Setting.CHANNEL_PUBLISH_TO, channel).orElseThrow()));
  }

  /** Gives the brokers that a channel is consumed from, the oldest first. */
  public List<Link> consuming(String channel) {
    return settings
        .find(Setting.CHANNEL_CONSUME_FROM, channel)
        .map(names ->
            names.stream().map(name -> requireNonNull(byName.get(name))).toList())
        .orElseGet(() -> List.of(publishing(channel)));
  }

  /** Reports on each connection, given what holds up the sending on it, if anything. */
  public List<Health.Part> health(Function<Link, Optional<String>> stall) {
    return byName.values().stream()
        .map(link -> link.health(stall.apply(link).orElse(null)))
        .toList();
  }

  @Override
  public void close() {
    byName.values().forEach(Link::close);
  }
}
