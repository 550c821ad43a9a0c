package dev.tidings.internal.settings;

import dev.tidings.spi.Channel;
import dev.tidings.spi.Endpoint;
import dev.tidings.spi.Group;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The settings of one bus, checked. */
public final class Settings {
  /** The name of the broker that {@code broker.url} sets. */
  public static final String MAIN_BROKER = "main";

  /** By setting, then by folded name; the name is empty for a setting that takes none. */
  private final Map<Setting<?>, Map<String, Object>> values;

  private final Placeholders placeholders;

  Settings(Map<Setting<?>, Map<String, Object>> values, Placeholders placeholders) {
    this.values = values;
    this.placeholders = placeholders;
  }

  /** Returns the settings of a build, which knows nothing of where the service will run. */
  public static Settings forBuild() {
    return new Settings(Map.of(), Placeholders.forBuild());
  }

  /** Returns the same settings with another source for placeholders. */
  public Settings with(Placeholders others) {
    return new Settings(values, others);
  }

  /** Returns what resolves the placeholders in annotations, topics and filters. */
  public Placeholders placeholders() {
    return placeholders;
  }

  /** Gives a name in the one form that a property key and an environment variable can share. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace('-', '_').replace('.', '_');
  }

  /** Gives a setting that has a default. */
  public <T> T get(Setting<T> setting) {
    return find(setting, "").orElseThrow();
  }

  /** Gives a setting's value, or else its default, for a channel, group or broker. */
  @SuppressWarnings("unchecked") // Each value came from its setting's parser.
  public <T> Optional<T> find(Setting<T> setting, String name) {
    return Optional.ofNullable((T) values.getOrDefault(setting, Map.of()).get(fold(name)))
        .or(() -> Optional.ofNullable(setting.fallback()).map(setting.parser()));
  }

  /** Gives the folded names for which a setting is set. */
  Set<String> names(Setting<?> setting) {
    return values.getOrDefault(setting, Map.of()).keySet();
  }

  /** Gives each broker by its name. */
  public Map<String, Endpoint> brokers() {
    Map<String, Endpoint> brokers = new TreeMap<>();
    for (String name : names(Setting.BROKER_URL)) {
      brokers.put(name, endpoint(name, find(Setting.BROKER_URL, name).orElseThrow()));
    }
    return brokers;
  }

  /** Returns a broker's URL with the credentials and key stores that are set beside it. */
  public Endpoint endpoint(String name, Endpoint url) {
    return new Endpoint(
        url.scheme(),
        url.hosts(),
        url.path(),
        url.parameters(),
        find(Setting.BROKER_USERNAME, name).orElse(url.username()),
        find(Setting.BROKER_PASSWORD, name).orElse(url.password()),
        store(Setting.TRUSTSTORE, Setting.TRUSTSTORE_PASSWORD, name),
        store(Setting.KEYSTORE, Setting.KEYSTORE_PASSWORD, name));
  }

  private Endpoint.@Nullable Store store(
      Setting<Path> file, Setting<String> password, String broker) {
    return find(file, broker)
        .map(path -> new Endpoint.Store(path, find(password, broker).orElse(null)))
        .orElse(null);
  }

  /** Describes a channel to an adapter. */
  public Channel channel(String name) {
    String prefix =
        find(Setting.NAMESPACE, "").map(namespace -> namespace + ".").orElse("");
    return new Channel(
        name,
        prefix,
        find(Setting.CHANNEL_ADDRESS, name).orElse(prefix + name),
        find(Setting.CHANNEL_EXCHANGE_TYPE, name).orElseThrow().equals("fanout"),
        find(Setting.CHANNEL_DECLARE, name).orElse(get(Setting.DECLARE)),
        find(Setting.CHANNEL_JMS_TEXT, name).orElseThrow(),
        prefetchMax());
  }

  /** Returns the cap on unacknowledged messages, if one is set. */
  public OptionalInt prefetchMax() {
    return find(Setting.PREFETCH_MAX, "").map(OptionalInt::of).orElse(OptionalInt.empty());
  }

  /** Describes a group on a channel to an adapter. */
  public Group group(
      String name, String channel, boolean ordered, Set<String> patterns, Set<Duration> delays) {
    return new Group(
        channel(channel),
        name,
        find(Setting.GROUP_QUEUE, name).orElse(null),
        ordered,
        patterns,
        delays);
  }

  /** Returns how long a handler may run: that of a group or, with null, of a broadcast. */
  public Duration handlerTimeout(@Nullable String group) {
    return Optional.ofNullable(group)
        .flatMap(name -> find(Setting.GROUP_HANDLER_TIMEOUT, name))
        .orElse(get(Setting.HANDLER_TIMEOUT));
  }

  /** Gives a group's retry delays, for handlers that set none. */
  public List<Duration> retryDelays(String group) {
    return find(Setting.GROUP_RETRY_DELAYS, group).orElse(get(Setting.RETRY_DELAYS));
  }
}
