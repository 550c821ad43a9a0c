package dev.tidings.testkit;

import static java.util.Objects.requireNonNull;

import dev.tidings.Extension;
import dev.tidings.Tidings;
import dev.tidings.contracts.Contracts;
import dev.tidings.embedded.EmbeddedBroker;
import dev.tidings.tooling.SettingsView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A bus with an in-memory broker in place of each one that its settings name, and no registry. */
final class Sandbox {
  final Recorder recorder = new Recorder();

  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final List<EmbeddedBroker> brokers = new ArrayList<>();
  private final List<Extension> extensions = new ArrayList<>(List.of(recorder));
  private final UnaryOperator<SettingsView> framework;
  private @Nullable Contracts contracts;
  private @Nullable Tidings bus;
  private @Nullable SettingsView view;

  /** Takes the settings, and what gives a view the source of a framework's placeholders. */
  Sandbox(List<String> settings, UnaryOperator<SettingsView> framework) {
    this.framework = framework;
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      if (pair.length < 2) {
        throw new IllegalArgumentException(
            "@TidingsTest: the setting '" + setting + "' is not of the form key=value");
      }
      this.settings.put(pair[0].strip().replaceFirst("^tidings\\.", ""), read().resolve(pair[1]));
    }
  }

  void setUnlessSet(String key, String value) {
    settings.putIfAbsent(key, value);
  }

  synchronized void add(Extension extension) {
    if (!brokers.isEmpty()) {
      throw new IllegalStateException("The bus has started. Add an extension before anything else"
          + " is done with the TestBus or, in Spring, as a bean");
    }
    extensions.add(extension);
  }

  /**
   * Starts the brokers, and gives the settings that lead a bus to them.
   *
   * @param moreBrokers the names of brokers that a framework's own settings have
   */
  synchronized Map<String, String> start(Set<String> moreBrokers) {
    settings.putIfAbsent("declare", "true");
    settings.putIfAbsent("registry.url", "");
    // Buses with one name and one database would relay each other's outbox rows.
    settings.putIfAbsent("service", "test-" + UUID.randomUUID());
    Set<String> names = new TreeSet<>(moreBrokers);
    names.add(SettingsView.MAIN_BROKER);
    names.addAll(read().brokers());
    for (String name : names) {
      try {
        EmbeddedBroker broker = EmbeddedBroker.inMemory();
        brokers.add(broker);
        String key =
            name.equals(SettingsView.MAIN_BROKER) ? "broker.url" : "brokers." + name + ".url";
        settings.remove(key);
        settings.put(key, broker.url());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return settings;
  }

  /** Leaves mistakes for the bus to report. */
  private SettingsView read() {
    return framework.apply(SettingsView.read(loader, settings));
  }

  synchronized SettingsView view() {
    view = view != null ? view : read();
    return view;
  }

  /** Takes a bus that a framework connected with the settings of {@link #start}. */
  synchronized void adopt(Tidings connected, Collection<Extension> all) {
    // On any other broker, the bus would always look idle.
    if (connected.health().connections().stream()
        .noneMatch(part -> part.detail().equals(settings.get("broker.url")))) {
      throw new IllegalStateException("The application's bus is not on the broker of @TidingsTest."
          + " Do not set its URL in a dynamic property or a TidingsCustomizer");
    }
    bus = connected;
    extensions.clear();
    extensions.addAll(all);
  }

  /** Gives the bus, connecting at the first call. */
  synchronized Tidings bus() {
    if (bus == null) {
      Tidings.Builder builder = Tidings.builder().closeOnExit(false);
      (brokers.isEmpty() ? start(Set.of()) : settings).forEach(builder::set);
      extensions.forEach(builder::extension);
      bus = builder.connect();
    }
    return requireNonNull(bus);
  }

  synchronized Contracts contracts() {
    if (contracts == null) {
      contracts = read()
          .contractsDir()
          .map(Contracts::inFolder)
          .orElseGet(() -> Contracts.onClassPath(loader));
    }
    return contracts;
  }

  synchronized List<EmbeddedBroker> brokers() {
    return List.copyOf(brokers);
  }

  synchronized List<Extension> extensions() {
    return List.copyOf(extensions);
  }

  /** Closes the bus, and then its brokers. */
  void close() {
    Tidings connected;
    synchronized (this) {
      connected = bus;
    }
    try (connected) {
      // Not under the lock: a handler that is still running may want it.
    } finally {
      brokers().forEach(EmbeddedBroker::close);
    }
  }
}
