package dev.tidings.internal.inventory;

import dev.tidings.contracts.ContractId;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.TopicTemplate;
import dev.tidings.manifest.Manifest;
import dev.tidings.manifest.Reporter;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running service's presence in the registry, if it has one. Nothing here is on a message's path.
 */
public final class Presence implements Reporter.Service, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Presence.class);

  private record Said(ContractId contract, Reporter.Notice kind) {}

  private final Settings settings;
  private final Inventory inventory;
  private final Set<Said> said = ConcurrentHashMap.newKeySet();
  private final Optional<Reporter> reporter;
  private volatile Reporter.@Nullable Reporting reporting;

  /** Makes one, and adds to problems if a registry is set and nothing can report to it. */
  public Presence(Settings settings, ClassLoader loader, Collection<String> problems) {
    this.settings = settings;
    this.inventory = new Inventory(settings.get(Setting.SERVICE));
    boolean wanted = settings.find(Setting.REGISTRY_URL, "").isPresent();
    this.reporter =
        wanted ? ServiceLoader.load(Reporter.class, loader).findFirst() : Optional.empty();
    if (wanted && reporter.isEmpty()) {
      problems.add(
          "tidings.registry.url needs dev.tidings:tidings-registry-client on the class path");
    }
    if (wanted && settings.get(Setting.SERVICE).equals(Setting.SERVICE.fallback())) {
      problems.add(
          "tidings.registry.url needs tidings.service, the name that the registry knows this service by");
    }
  }

  /** Starts reporting. */
  public void start() {
    reporting = reporter.map(found -> found.start(this)).orElse(null);
  }

  /** Notes something that is published. */
  public void add(PayloadType payload, TopicTemplate topic) {
    if (reporter.isPresent() && inventory.add(payload, topic)) {
      changed();
    }
  }

  /** Whether there is a registry to report to. */
  public boolean reports() {
    return reporter.isPresent();
  }

  /** Notes whether a topic that has not been published to yet is expected to be. */
  public void expect(PayloadType payload, TopicTemplate topic, boolean expected) {
    if (expected ? inventory.expect(payload, topic) : inventory.unexpect(payload, topic)) {
      changed();
    }
  }

  /** Notes subscribers that have started, or have been declared. */
  public void add(List<SubscriberDefinition> definitions) {
    if (reporter.isPresent()) {
      definitions.forEach(inventory::add);
      changed();
    }
  }

  private void changed() {
    Optional.ofNullable(reporting).ifPresent(Reporter.Reporting::changed);
  }

  @Override
  public URI registry() {
    return settings.get(Setting.REGISTRY_URL);
  }

  @Override
  public @Nullable String token() {
    return settings.find(Setting.REGISTRY_TOKEN, "").orElse(null);
  }

  @Override
  public String environment() {
    return settings.get(Setting.ENVIRONMENT);
  }

  @Override
  public Manifest manifest() {
    return inventory.manifest();
  }

  @Override
  public void notice(ContractId contract, Reporter.Notice kind, String details) {
    if (said.add(new Said(contract, kind))) {
      switch (kind) {
        case DEPRECATED ->
          LOG.warn("This service uses {}, which is deprecated: {}", contract, details);
        case RETIRED -> LOG.error("This service uses {}, which is retired: {}", contract, details);
        case DIFFERS ->
          LOG.error(
              "This service's schema for {} is not the registered one: {}", contract, details);
      }
    }
  }

  /** Whether the registry has called a version deprecated or retired. */
  public boolean isDeprecated(String contract, String version) {
    return !said.isEmpty()
        && said.stream()
            .anyMatch(notice -> notice.kind() != Reporter.Notice.DIFFERS
                && notice.contract().name().equals(contract)
                && notice.contract().version().toString().equals(version));
  }

  @Override
  public void close() {
    Optional.ofNullable(reporting).ifPresent(Reporter.Reporting::close);
  }
}
