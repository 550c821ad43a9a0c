package dev.tidings.tooling;

import dev.tidings.internal.settings.Placeholders;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.settings.SettingsReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings that exist, and some of the values that a bus would start with. */
public final class SettingsView {
  /** The name of the broker that {@code broker.url} sets. */
  public static final String MAIN_BROKER = Settings.MAIN_BROKER;

  private final Settings settings;

  private SettingsView(Settings settings) {
    this.settings = settings;
  }

  /**
   * Returns every key, without {@code tidings.} in front. A {@code *} stands for the name of a
   * broker, channel or group.
   */
  public static List<String> keys() {
    return Setting.all().stream().map(Setting::key).toList();
  }

  /** Returns the default of one of the {@link #keys()}, as a user would write it. */
  public static Optional<String> defaultOf(String key) {
    return Setting.all().stream()
        .filter(setting -> setting.key().equals(key))
        .findFirst()
        .map(Setting::fallback);
  }

  /**
   * Reads {@code tidings.properties}, the environment, system properties and then the overrides. A
   * setting with a mistake is left out, for the bus to report.
   */
  public static SettingsView read(ClassLoader loader, Map<String, String> overrides) {
    return new SettingsView(SettingsReader.read(loader, overrides, new ArrayList<>()));
  }

  /** Returns these settings with another source for placeholders, as a framework has. */
  public SettingsView withPlaceholders(Function<String, @Nullable String> values) {
    return new SettingsView(settings.with(Placeholders.of(values)));
  }

  Placeholders placeholders() {
    return settings.placeholders();
  }

  /** Resolves the placeholders in a text, or throws {@link IllegalArgumentException}. */
  public String resolve(String text) {
    return placeholders().text(text);
  }

  /** Returns the setting {@code service}, unless it has its default. */
  public Optional<String> service() {
    return Optional.of(settings.get(Setting.SERVICE))
        .filter(name -> !name.equals(Setting.SERVICE.fallback()));
  }

  /** Returns the setting {@code contracts.dir}. */
  public Optional<Path> contractsDir() {
    return settings.find(Setting.CONTRACTS_DIR, "");
  }

  /** Returns the names of the brokers that have a URL. */
  public Set<String> brokers() {
    return settings.brokers().keySet();
  }
}
