package dev.tidings.internal.bus;

import dev.tidings.GroupQueue;
import dev.tidings.Health;
import dev.tidings.History;
import dev.tidings.Receipt;
import dev.tidings.Replay;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.integration.BusAccess;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.Outbox;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.group.ManagedGroup;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.handler.SubscriberReader;
import dev.tidings.internal.handler.Upcasters;
import dev.tidings.internal.history.ManagedHistory;
import dev.tidings.internal.history.RetentionManager;
import dev.tidings.internal.inventory.Presence;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.payload.PayloadTypes;
import dev.tidings.internal.publish.PublishScope;
import dev.tidings.internal.publish.PublisherProxy;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.publish.TopicPublisher;
import dev.tidings.internal.receive.Receiving;
import dev.tidings.internal.replay.Replayer;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.topic.TopicTemplate;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/** The one implementation of {@link Tidings}. */
final class Bus implements Tidings {
  private static final Logger LOG = LoggerFactory.getLogger(Bus.class);

  final Settings settings;
  final Contracts contracts;
  final PayloadTypes types;
  final Presence presence;
  final Upcasters upcasters = new Upcasters(null);

  private final Publishing publishing;
  private final Extensions extensions;
  private final Links links;
  private final Receiving receiving;
  private final Threads threads = new Threads();
  private final Thread exitHook = new Thread(this::closeAndLog, "tidings-exit");
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  Bus(
      Settings settings,
      Contracts contracts,
      Links links,
      Presence presence,
      Extensions extensions) {
    this.extensions = extensions;
    this.presence = presence;
    this.settings = settings;
    this.contracts = contracts;
    this.types = new PayloadTypes(contracts, settings.placeholders());
    this.links = links;
    RetentionManager retention = new RetentionManager(settings, links, threads);
    this.publishing = new Publishing(settings, contracts, links, retention, extensions, threads);
    this.receiving =
        new Receiving(settings, contracts, links, retention, extensions, publishing, threads);
  }

  /** Declares the subscribers' groups before an extension, such as an outbox, can publish. */
  void connect(List<SubscriberDefinition> definitions, Mistakes mistakes, boolean closeOnExit) {
    // Loading Jackson takes about as long as connecting.
    links.connect(Json::mapper);
    receiving.declare(definitions, mistakes);
    presence.add(definitions);
    extensions.start(new Inside());
    presence.start();
    if (closeOnExit) {
      Runtime.getRuntime().addShutdownHook(exitHook);
    }
  }

  List<SubscriberDefinition> plan(List<Object> subscribers, Mistakes mistakes) {
    List<SubscriberDefinition> definitions =
        SubscriberReader.read(subscribers, settings, contracts, upcasters, mistakes);
    definitions.forEach(subscriber -> subscriber.checkInbox(extensions, mistakes));
    return definitions;
  }

  Subscription start(List<SubscriberDefinition> definitions, Mistakes mistakes) {
    definitions.forEach(subscriber -> subscriber.registerWithInbox(extensions, mistakes));
    Subscription subscription = receiving.start(definitions, mistakes);
    definitions.forEach(subscriber -> subscriber.upcasters().share());
    presence.add(definitions);
    return subscription;
  }

  TopicPublisher route(PayloadType payload, TopicTemplate topic, @Nullable Outbox outbox) {
    presence.add(payload, topic);
    return publishing.route(payload, topic, outbox);
  }

  @Override
  public <T> T publisher(Class<T> type) {
    return PublisherProxy.create(
        type, types, extensions, (plan, outbox) -> route(plan.payload(), plan.topic(), outbox));
  }

  @Override
  public Subscription subscribe(Object... subscribers) {
    Mistakes mistakes = new Mistakes(new LinkedHashSet<>());
    List<SubscriberDefinition> definitions = plan(List.of(subscribers), mistakes);
    if (definitions.isEmpty()) {
      mistakes.throwIfAny();
      mistakes.add("subscribe needs at least one @Subscriber object");
    }
    return start(definitions, mistakes);
  }

  @Override
  public <T> Topic<T> topic(String topic, Class<T> type) {
    JavaType payload = Json.mapper().constructType(type);
    return new BusTopic<>(
            this,
            resolve(topic),
            type,
            "",
            mistakes -> types.written(payload, mistakes),
            mistakes -> types.read(payload, mistakes))
        .expectPublishing(true);
  }

  @Override
  public Topic<JsonNode> topic(String topic, String contract) {
    BusTopic.Planner planner = mistakes -> mistakes.attempt(() ->
        PayloadType.json(contracts.get(ContractId.parse(settings.placeholders().text(contract)))));
    return new BusTopic<>(this, resolve(topic), JsonNode.class, "", planner, planner)
        .expectPublishing(true);
  }

  private String resolve(String topic) {
    return Mistakes.require("Topic " + topic, () -> settings.placeholders().topic(topic));
  }

  private String name(String name) {
    return Mistakes.require("Name " + name, () -> settings.placeholders().text(name));
  }

  @Override
  public GroupQueue group(String group, String channel) {
    return new ManagedGroup(name(group), name(channel), settings, contracts, links, publishing);
  }

  @Override
  public Replay replay(String... patterns) {
    return new Replayer(settings, contracts, links, extensions, upcasters, publishing)
        .select(patterns);
  }

  @Override
  public History history(String channel) {
    return new ManagedHistory(channel, settings, links);
  }

  @Override
  public Health health() {
    return new Health(
        Stream.concat(links.health(publishing::stall).stream(), extensions.health().stream())
            .toList(),
        receiving.health());
  }

  @Override
  public void close() {
    boolean first = closing.compareAndSet(false, true);
    Deadline deadline = Deadline.in(settings.get(Setting.CLOSE_TIMEOUT));
    CompletableFuture<?> drained = receiving.close(deadline);
    if (PublishScope.inHandler()) {
      // A handler cannot wait for itself.
      if (first) {
        Thread closer = new Thread(() -> logged(() -> finish(drained, deadline)), "tidings-close");
        closer.setDaemon(false);
        closer.start();
      }
    } else if (first) {
      finish(drained, deadline);
    } else {
      closed.join();
    }
  }

  private void finish(CompletableFuture<?> drained, Deadline deadline) {
    List<Throwable> unconfirmed;
    try {
      drained.join();
      extensions.stop();
      unconfirmed = publishing.close(deadline);
      presence.close();
      links.close();
      threads.close();
    } finally {
      closed.complete(true);
      removeExitHook();
    }
    if (!unconfirmed.isEmpty()) {
      throw new TidingsException(
          "Closed with " + unconfirmed.size() + " publish(es) unconfirmed. The first: "
              + unconfirmed.get(0).getMessage(),
          unconfirmed.get(0));
    }
  }

  private final class Inside implements BusAccess {
    @Override
    public String service() {
      return settings.get(Setting.SERVICE);
    }

    @Override
    public String messagingSystem(String channel) {
      return links.publishing(channel).system();
    }

    @Override
    public Duration inboxMemory() {
      return settings.get(Setting.INBOX_MEMORY);
    }

    @Override
    public boolean isDeprecated(String contract, String version) {
      return presence.isDeprecated(contract, version);
    }

    @Override
    public CompletableFuture<Receipt> send(EncodedMessage message) {
      return publishing.send(message);
    }

    @Override
    public boolean isIdle() {
      return publishing.isIdle();
    }
  }

  private void removeExitHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      // The hook is what is running.
    }
  }

  private void closeAndLog() {
    logged(this::close);
  }

  private static void logged(Runnable closing) {
    try {
      closing.run();
    } catch (TidingsException e) {
      LOG.error("The bus did not close cleanly", e);
    }
  }
}
