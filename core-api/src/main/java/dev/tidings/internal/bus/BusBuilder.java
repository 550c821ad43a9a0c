package dev.tidings.internal.bus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Extension;
import dev.tidings.Tidings;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.handler.SubscriberReader;
import dev.tidings.internal.inventory.Presence;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.settings.Placeholders;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.settings.SettingsReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The builder that {@link Tidings#builder()} finds as a service, which keeps the API free of its
 * implementation.
 */
public final class BusBuilder implements Tidings.Builder {
  private final Map<String, String> overrides = new LinkedHashMap<>();
  private final List<Object> subscribers = new ArrayList<>();
  private final List<Class<?>> declared = new ArrayList<>();
  private final List<Extension> extensions = new ArrayList<>();
  private @Nullable Contracts contracts;
  private @Nullable Object connectionFactory;
  private Placeholders placeholders = Placeholders.system();
  private boolean closeOnExit = true;

  /** Makes one with nothing set. */
  public BusBuilder() {}

  @Override
  public Tidings.Builder set(String key, String value) {
    overrides.remove(key);
    overrides.put(key, requireNonNull(value, () -> "The value of " + key + " is null"));
    return this;
  }

  @Override
  public Tidings.Builder connectionFactory(Object factory) {
    this.connectionFactory = requireNonNull(factory, "The connection factory is null");
    return this;
  }

  @Override
  public Tidings.Builder contracts(Contracts contracts) {
    this.contracts = contracts;
    return this;
  }

  @Override
  public Tidings.Builder subscribers(Object... subscribers) {
    this.subscribers.addAll(List.of(subscribers));
    return this;
  }

  @Override
  public Tidings.Builder declare(Class<?>... subscribers) {
    declared.addAll(List.of(subscribers));
    return this;
  }

  @Override
  public Tidings.Builder placeholders(Function<String, @Nullable String> values) {
    this.placeholders = Placeholders.of(values);
    return this;
  }

  @Override
  public Tidings.Builder extension(Extension extension) {
    extensions.add(extension);
    return this;
  }

  @Override
  public Tidings.Builder closeOnExit(boolean closeOnExit) {
    this.closeOnExit = closeOnExit;
    return this;
  }

  @Override
  public Tidings connect() {
    ClassLoader loader = requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), Tidings.class.getClassLoader());
    Set<String> problems = new LinkedHashSet<>();
    Mistakes mistakes = new Mistakes(problems);
    Settings settings = SettingsReader.read(loader, overrides, connectionFactory == null, problems)
        .with(placeholders);
    Contracts found = contracts(settings, loader, mistakes);
    Bus bus = new Bus(
        settings,
        found,
        new Links(settings, connectionFactory, loader, problems),
        new Presence(settings, loader, problems),
        new Extensions(extensions));
    try {
      List<SubscriberDefinition> definitions = bus.plan(subscribers, mistakes);
      SubscriberReader later = new SubscriberReader(settings, found, mistakes);
      declared.forEach(type -> later.add(type, null));
      List<SubscriberDefinition> all =
          Stream.concat(definitions.stream(), later.definitions().stream()).toList();
      mistakes.throwIfAny();
      bus.connect(all, mistakes, closeOnExit);
      if (!definitions.isEmpty()) {
        bus.start(definitions, mistakes);
      }
      return bus;
    } catch (RuntimeException e) {
      bus.close();
      throw e;
    }
  }

  private Contracts contracts(Settings settings, ClassLoader loader, Mistakes mistakes) {
    Contracts given = contracts != null
        ? contracts
        : settings
            .find(Setting.CONTRACTS_DIR, "")
            .map(dir -> mistakes.at("tidings.contracts.dir").attempt(() -> Contracts.inFolder(dir)))
            .orElse(null);
    return given != null ? given : Contracts.onClassPath(loader);
  }
}
