package dev.tidings.internal.receive;

import dev.tidings.Health;
import dev.tidings.Subscription;
import dev.tidings.contracts.Contracts;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.handler.Invoker;
import dev.tidings.internal.handler.Router;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.history.RetentionManager;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Links;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.wire.EnvelopeReader;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;

/** Everything that one bus is receiving. */
public final class Receiving {
  private final Settings settings;
  private final Contracts contracts;
  private final Links links;
  private final RetentionManager retention;
  private final Extensions extensions;
  private final Publishing publishing;
  private final Threads threads;

  /** Those that have not ended, draining ones too. */
  private final Set<Running> running = new CopyOnWriteArraySet<>();

  /** Who runs each group on each channel, until asked to stop. */
  private final Map<String, Running> claims = new ConcurrentHashMap<>();

  private boolean closed;

  /** Makes one that receives nothing yet. */
  public Receiving(
      Settings settings,
      Contracts contracts,
      Links links,
      RetentionManager retention,
      Extensions extensions,
      Publishing publishing,
      Threads threads) {
    this.retention = retention;
    this.extensions = extensions;
    this.settings = settings;
    this.contracts = contracts;
    this.links = links;
    this.publishing = publishing;
    this.threads = threads;
  }

  /**
   * Starts subscribers, all or none, and returns once they are receiving. Throws first if there are
   * any mistakes.
   */
  public Subscription start(List<SubscriberDefinition> definitions, Mistakes mistakes) {
    Running subscription = claim(definitions, mistakes);
    Deadline deadline = Deadline.in(settings.get(Setting.CONNECT_TIMEOUT));
    try {
      // Every group exists before any handler can publish to it.
      forEach(subscription.feeds, mistakes, feed -> feed.declare(deadline));
      subscription.open();
      forEach(subscription.feeds, mistakes, feed -> feed.awaitStart(deadline));
    } catch (RuntimeException e) {
      subscription.close();
      throw e;
    }
    subscription.keepAlive();
    return subscription;
  }

  private interface Step<T> {
    void take(T part) throws BrokerException;
  }

  private static <T> void forEach(List<T> parts, Mistakes mistakes, Step<T> step) {
    for (T part : parts) {
      try {
        step.take(part);
      } catch (BrokerException e) {
        mistakes.at("Cannot start " + part).add(e.getMessage());
      }
    }
    mistakes.throwIfAny();
  }

  private synchronized Running claim(List<SubscriberDefinition> definitions, Mistakes mistakes) {
    if (closed) {
      throw new IllegalStateException("The bus is closed");
    }
    List<String> wanted = definitions.stream()
        .filter(subscriber -> !subscriber.broadcast())
        .flatMap(subscriber -> subscriber.byChannel().keySet().stream()
            .map(channel -> subscriber.name() + " on channel " + channel))
        .toList();
    wanted.stream()
        .filter(claims::containsKey)
        .forEach(claim -> mistakes.add("This bus already runs group " + claim
            + "; pass all of a group's subscribers to one subscribe call"));
    mistakes.throwIfAny();
    Running subscription = new Running(
        settings.get(Setting.CLOSE_TIMEOUT),
        threads,
        stopped -> claims.values().removeIf(stopped::equals));
    definitions.forEach(subscriber -> assemble(subscriber, subscription));
    wanted.forEach(claim -> claims.put(claim, subscription));
    running.add(subscription);
    var unused = subscription.ended().thenRun(() -> running.remove(subscription));
    return subscription;
  }

  private void assemble(SubscriberDefinition subscriber, Running subscription) {
    Dispatcher dispatcher = Dispatcher.of(subscriber);
    subscription.dispatchers.add(dispatcher);
    for (String channel : subscriber.byChannel().keySet()) {
      Group group = subscriber.on(channel, settings);
      EnvelopeReader reader = new EnvelopeReader(channel, contracts, settings);
      Router router = new Router(subscriber, channel, contracts);
      List<Link> brokers = links.consuming(channel);
      Handover handover = new Handover(group, subscriber.fromHistory(), brokers, threads);
      List<Feed> feeds = new ArrayList<>();
      for (Link link : brokers) {
        Parking parking = new Parking(group, link, publishing, threads);
        Pipeline pipeline = new Pipeline(
            subscriber,
            reader,
            router,
            new Invoker(subscriber, channel, extensions),
            new Owed(group),
            parking,
            subscription.counters);
        Source source = source(subscriber, channel, link);
        Consumer<Job> dispatch = job -> dispatcher.dispatch(job, pipeline);
        feeds.add(new Feed(
            source,
            threads,
            pipeline,
            subscriber.ordered() ? handover.gate(link).andThen(dispatch) : dispatch,
            dispatcher::purge,
            subscription::gap));
      }
      subscription.feeds.addAll(feeds);
      if (subscriber.ordered() && brokers.size() > 1) {
        handover.manage(feeds);
        threads.execute(() -> handover.tend(subscription.ended()));
      }
    }
  }

  private Source source(SubscriberDefinition subscriber, String channel, Link link) {
    return new Source(
        subscriber,
        subscriber.on(channel, settings),
        link,
        retention,
        link.equals(links.publishing(channel)));
  }

  /**
   * Declares the groups among these subscribers, for as long as the bus lives, without starting
   * them.
   */
  public void declare(List<SubscriberDefinition> definitions, Mistakes mistakes) {
    Deadline deadline = Deadline.in(settings.get(Setting.CONNECT_TIMEOUT));
    List<Source> sources = definitions.stream()
        .flatMap(subscriber -> subscriber.byChannel().keySet().stream()
            .flatMap(channel ->
                links.consuming(channel).stream().map(link -> source(subscriber, channel, link))))
        .toList();
    forEach(sources, mistakes, source -> source.keepDeclared(deadline));
  }

  /** Reports on each group and broadcast on each channel. */
  public List<Health.Part> health() {
    return running.stream()
        .flatMap(subscription -> subscription.feeds.stream())
        .map(Feed::health)
        .toList();
  }

  /**
   * Starts no further handler, and gives a future that completes by the deadline, when the running
   * ones have finished.
   */
  public synchronized CompletableFuture<?> close(Deadline deadline) {
    closed = true;
    List<Running> all = List.copyOf(running);
    all.forEach(subscription -> subscription.stop(deadline));
    return CompletableFuture.allOf(
        all.stream().map(Running::ended).toArray(CompletableFuture<?>[]::new));
  }
}
