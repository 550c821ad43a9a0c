package dev.tidings;

import dev.tidings.contracts.Contracts;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A service's connection to its broker. Threads may share it, and one is enough for a process.
 *
 * <pre>{@code
 * try (Tidings bus = Tidings.connect()) {
 *   bus.subscribe(new Alerts());
 *   bus.publisher(Weather.class).report(new WeatherUpdate("Oslo", 31.5));
 * }
 * }</pre>
 */
public interface Tidings extends AutoCloseable {

  /**
   * Connects with the settings of {@code tidings.properties}, the environment and system
   * properties.
   */
  static Tidings connect() {
    return builder().connect();
  }

  /** Starts a bus whose settings override those that {@link #connect()} reads. */
  static Builder builder() {
    return ServiceLoader.load(Builder.class, Tidings.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new TidingsException(
                "META-INF/services of tidings-core-api is missing; a shaded jar must merge service files"));
  }

  /**
   * Implements a {@link Publisher} interface.
   *
   * @throws SetupException with every mistake in the interface, its classes and their schemas
   */
  <T> T publisher(Class<T> type);

  /**
   * Starts {@link Subscriber} objects, and returns once they are receiving. One call starts whole
   * groups: pass every subscriber of a group together. Objects that only hold {@link Upcast}
   * methods may be passed too.
   *
   * @throws SetupException with every mistake in the declarations; nothing is started
   * @throws BrokerUnavailableException if the broker stays away for {@code connect.timeout}
   */
  Subscription subscribe(Object... subscribers);

  /**
   * Gives a topic without annotations.
   *
   * @param topic a topic or template to publish to, or a pattern to receive
   * @param type a {@link Contract} class, {@code String} or {@code JsonNode}
   */
  <T> Topic<T> topic(String topic, Class<T> type);

  /** Gives a topic of JSON trees that are held to a contract, written as {@code name:version}. */
  Topic<JsonNode> topic(String topic, String contract);

  /** Gives a group's queue on a channel, to manage it. The group may belong to another service. */
  GroupQueue group(String group, String channel);

  /** Selects from the history of the channels that these patterns are on. */
  Replay replay(String... patterns);

  /** Gives a channel's history, to manage it. */
  History history(String channel);

  /** Reports on each connection and subscription, without asking the broker. */
  Health health();

  /**
   * Lets running handlers finish and waits for confirmations, for {@code close.timeout} at most,
   * then disconnects. Closing twice does nothing.
   *
   * @throws TidingsException if a publish stayed unconfirmed
   */
  @Override
  void close();

  /** Collects settings. Mistakes in them are reported together by {@link #connect()}. */
  interface Builder {
    /** Sets {@code broker.url}. */
    default Builder url(String url) {
      return set("broker.url", url);
    }

    /**
     * Finds the broker from the application's own {@code jakarta.jms.ConnectionFactory}, unless
     * {@code broker.url} is set. It must be Artemis's, or a cache or pool of one. Tidings takes its
     * hosts, login and transport settings, opens connections of its own, and never changes it.
     */
    Builder connectionFactory(Object factory);

    /** Sets {@code service}, the name that this service's messages carry as their source. */
    default Builder service(String service) {
      return set("service", service);
    }

    /**
     * Sets any setting, by its key with or without {@code tidings.} in front. A blank value unsets
     * it, whatever the other sources say.
     */
    Builder set(String key, String value);

    /** Uses these contracts instead of those on the class path or in {@code contracts.dir}. */
    Builder contracts(Contracts contracts);

    /**
     * Adds subscribers that {@link #connect()} checks with the settings, and starts before it
     * returns.
     */
    Builder subscribers(Object... subscribers);

    /**
     * Has {@link #connect()} check these subscriber classes and declare their groups, so that
     * nothing published from then on is missed, though their instances are only subscribed later.
     */
    Builder declare(Class<?>... subscribers);

    /**
     * Resolves the <code>${key}</code> placeholders of annotations, topics and filters by this
     * function, in place of system properties and the environment. It returns null for a key that
     * it lacks.
     */
    Builder placeholders(Function<String, @Nullable String> values);

    /** Adds an extension, which serves this one bus. */
    Builder extension(Extension extension);

    /**
     * Says whether the bus closes itself when the JVM exits, as on SIGTERM. It does unless told
     * otherwise.
     */
    Builder closeOnExit(boolean closeOnExit);

    /**
     * Connects, waiting for the broker for up to {@code connect.timeout}.
     *
     * @throws SetupException with every mistake in the settings and the subscribers
     * @throws BrokerUnavailableException if the broker stays away or refuses the connection
     */
    Tidings connect();
  }
}
