package dev.tidings.internal.bus;

import dev.tidings.Extension;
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
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.group.ManagedGroup;
import dev.tidings.internal.handler.Team;
import dev.tidings.internal.handler.TeamReader;
import dev.tidings.internal.handler.Upcasters;
import dev.tidings.internal.history.Keeper;
import dev.tidings.internal.history.ManagedHistory;
import dev.tidings.internal.inventory.Presence;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.payload.PayloadType;
import dev.tidings.internal.publish.Outflow;
import dev.tidings.internal.publish.PublishScope;
import dev.tidings.internal.publish.PublisherProxy;
import dev.tidings.internal.publish.Route;
import dev.tidings.internal.receive.Inflow;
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
  final Presence presence;
  final Upcasters upcasters = new Upcasters(null);

  private final Outflow outflow;
  private final Extensions extensions;
  private final Links links;
  private final Inflow inflow;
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
    this.links = links;
    Keeper keeper = new Keeper(settings, links, threads);
    this.outflow = new Outflow(settings, links, keeper, extensions, threads);
    this.inflow = new Inflow(settings, contracts, links, keeper, extensions, outflow, threads);
  }

  /** Declares the teams' groups before an extension, such as an outbox, can publish. */
  void connect(List<Team> teams, Mistakes mistakes, boolean closeOnExit) {
    // Loading Jackson takes about as long as connecting.
    links.connect(Json::mapper);
    inflow.declare(teams, mistakes);
    presence.add(teams);
    extensions.start(new Inside());
    presence.start();
    if (closeOnExit) {
      Runtime.getRuntime().addShutdownHook(exitHook);
    }
  }

  List<Team> plan(List<Object> subscribers, Mistakes mistakes) {
    List<Team> teams = TeamReader.read(subscribers, settings, contracts, upcasters, mistakes);
    teams.forEach(team -> team.checkInbox(extensions, mistakes));
    return teams;
  }

  Subscription start(List<Team> teams, Mistakes mistakes) {
    Subscription subscription = inflow.start(teams, mistakes);
    teams.forEach(team -> team.upcasters().share());
    presence.add(teams);
    return subscription;
  }

  Route route(PayloadType payload, TopicTemplate topic, Extension.@Nullable Outbox outbox) {
    presence.add(payload, topic);
    return outflow.route(payload, topic, outbox);
  }

  @Override
  public <T> T publisher(Class<T> type) {
    return PublisherProxy.create(
        type, contracts, extensions, (plan, outbox) -> route(plan.payload(), plan.topic(), outbox));
  }

  @Override
  public Subscription subscribe(Object... subscribers) {
    Mistakes mistakes = new Mistakes(new LinkedHashSet<>());
    List<Team> teams = plan(List.of(subscribers), mistakes);
    if (teams.isEmpty()) {
      mistakes.throwIfAny();
      mistakes.add("subscribe needs at least one @Subscriber object");
    }
    return start(teams, mistakes);
  }

  @Override
  public <T> Topic<T> topic(String topic, Class<T> type) {
    JavaType payload = Json.mapper().constructType(type);
    return new BusTopic<>(
            this,
            topic,
            type,
            "",
            mistakes -> PayloadType.written(payload, contracts, mistakes),
            mistakes -> PayloadType.read(payload, contracts, mistakes))
        .expectPublishing(true);
  }

  @Override
  public Topic<JsonNode> topic(String topic, String contract) {
    BusTopic.Planner planner = mistakes ->
        mistakes.attempt(() -> PayloadType.json(contracts.get(ContractId.parse(contract))));
    return new BusTopic<>(this, topic, JsonNode.class, "", planner, planner).expectPublishing(true);
  }

  @Override
  public GroupQueue group(String group, String channel) {
    return new ManagedGroup(group, channel, settings, contracts, links, outflow);
  }

  @Override
  public Replay replay(String... patterns) {
    return new Replayer(settings, contracts, links, extensions, upcasters, outflow)
        .select(patterns);
  }

  @Override
  public History history(String channel) {
    return new ManagedHistory(channel, settings, links);
  }

  @Override
  public Health health() {
    return new Health(
        Stream.concat(links.health().stream(), extensions.health().stream()).toList(),
        inflow.health());
  }

  @Override
  public void close() {
    boolean first = closing.compareAndSet(false, true);
    Deadline deadline = Deadline.in(settings.get(Setting.CLOSE_TIMEOUT));
    CompletableFuture<?> drained = inflow.close(deadline);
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
      unconfirmed = outflow.close(deadline);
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

  private final class Inside implements Extension.Bus {
    @Override
    public String service() {
      return settings.get(Setting.SERVICE);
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
    public CompletableFuture<Receipt> send(Extension.Outbound message) {
      return outflow.send(message);
    }

    @Override
    public boolean isIdle() {
      return outflow.isIdle();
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
