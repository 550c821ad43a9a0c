package dev.tidings.internal.inventory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Publisher;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.handler.Handler;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.handler.SubscriberReader;
import dev.tidings.internal.handler.Upcasters;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import dev.tidings.internal.publish.PublishMethod;
import dev.tidings.internal.settings.Placeholders;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.TopicTemplate;
import dev.tidings.manifest.Manifest;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a manifest as publishers and subscribers are planned. Threads may share it. */
public final class Inventory {
  /**
   * Topics built at run time have no end, so past this many a contract's further ones count as its
   * whole channel.
   */
  private static final int MOST_PUBLICATIONS = 500;

  private final String service;
  private final Set<Manifest.Publication> publishes = new HashSet<>();
  private final Set<Manifest.Publication> expected = new HashSet<>();
  private final Set<Manifest.Interest> subscribes = new HashSet<>();
  private final Set<Manifest.Upcasting> upcasts = new HashSet<>();
  private final Map<ContractId, ContractSchema> schemas = new HashMap<>();

  /** Makes an empty one. */
  public Inventory(String service) {
    this.service = service;
  }

  /**
   * Describes a service from its classes, without running any of them, as a build does.
   *
   * @param classes any classes; those with {@link Publisher}, {@link Subscriber} or {@link Upcast}
   *     count
   * @throws SetupException with every mistake that registration would find
   */
  public static Manifest describe(
      String service, Collection<Class<?>> classes, Contracts contracts) {
    Mistakes mistakes = new Mistakes(new LinkedHashSet<>());
    Inventory inventory = new Inventory(service);
    Settings settings = Settings.forBuild();
    SubscriberReader reader = new SubscriberReader(settings, contracts, mistakes);
    for (Class<?> type : classes) {
      if (type.isAnnotationPresent(Publisher.class)) {
        PublishMethod.readAll(type, new PayloadTypes(contracts, settings.placeholders()), mistakes)
            .forEach(method -> inventory.add(method.payload(), method.topic()));
      } else if (SubscriberReader.concerns(type)) {
        reader.add(type, null);
      }
    }
    reader.definitions().forEach(inventory::add);
    mistakes.throwIfAny();
    return inventory.manifest();
  }

  /** Adds something that is published, and says whether it is new. */
  public synchronized boolean add(PayloadType payload, TopicTemplate topic) {
    Manifest.Publication exact = publication(payload, topic);
    expected.remove(exact);
    return publishes.add(
        publishes.size() < MOST_PUBLICATIONS || publishes.contains(exact)
            ? exact
            : new Manifest.Publication(topic.channel() + ".#", exact.contract(), exact.version()));
  }

  /** Adds a topic that has been made but not used, which may only be published to once a night. */
  public synchronized boolean expect(PayloadType payload, TopicTemplate topic) {
    return expected.size() < MOST_PUBLICATIONS && expected.add(publication(payload, topic));
  }

  /** Takes back {@link #expect} for a topic that has turned out to be for receiving. */
  public synchronized boolean unexpect(PayloadType payload, TopicTemplate topic) {
    return expected.remove(publication(payload, topic));
  }

  private Manifest.Publication publication(PayloadType payload, TopicTemplate topic) {
    return new Manifest.Publication(
        widened(topic.pattern(), payload), name(payload), version(payload));
  }

  /** Adds a subscriber's handlers and upcasters. */
  public synchronized void add(SubscriberDefinition subscriber) {
    for (Handler handler : subscriber.handlers()) {
      subscribes.add(new Manifest.Interest(
          widened(handler.pattern().toString(), handler.payload()),
          subscriber.broadcast() ? null : subscriber.name(),
          subscriber.ordered(),
          name(handler.payload()),
          version(handler.payload()),
          handler.where().isEmpty() ? null : handler.where(),
          handler.name(),
          handler.owner(),
          Optional.ofNullable(handler.payload().schema())
              .flatMap(schema -> schema.settings().versionField())
              .orElse(null)));
    }
    for (Upcasters.Step step : subscriber.upcasters().all()) {
      upcasts.add(new Manifest.Upcasting(
          requireNonNull(name(step.from())),
          requireNonNull(version(step.from())),
          requireNonNull(version(step.to()))));
    }
  }

  /**
   * Returns a pattern that covers whatever a placeholder that a build cannot resolve may become.
   */
  private static String widened(String pattern, PayloadType payload) {
    String channel = pattern.split("\\.", 2)[0];
    return Placeholders.isUnresolved(channel)
        ? requireNonNullElse(name(payload), channel).split("\\.", 2)[0] + ".#"
        : Stream.of(pattern.split("\\.", -1))
            .map(word -> Placeholders.isUnresolved(word) ? "*" : word)
            .collect(Collectors.joining("."));
  }

  private static @Nullable String name(PayloadType payload) {
    return payload.schema() == null ? null : payload.schema().id().name();
  }

  /** Also notes the schema as one in use. */
  private @Nullable String version(PayloadType payload) {
    ContractSchema schema = payload.schema();
    if (schema == null) {
      return null;
    }
    schemas.put(schema.id(), schema);
    return schema.id().version().toString();
  }

  /** Gives all that was added. */
  public synchronized Manifest manifest() {
    Map<String, String> fingerprints = new HashMap<>();
    schemas.forEach((id, schema) -> fingerprints.put(id.toString(), schema.fingerprint()));
    return new Manifest(
        service,
        Stream.concat(publishes.stream(), expected.stream()).toList(),
        List.copyOf(subscribes),
        List.copyOf(upcasts),
        fingerprints);
  }
}
