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
import dev.tidings.internal.receive.machine.Policy;
import dev.tidings.internal.receive.machine.Policy.Mode;
import dev.tidings.internal.settings.Setting;
import dev.tidings.internal.settings.Settings;
import dev.tidings.internal.wire.EnvelopeReader;
import dev.tidings.spi.BrokerException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** Everything that one bus is receiving. */
public final class Receiving {
  private final Settings settings;
  private final Contracts contracts;
  private final Links links;
  private final RetentionManager retention;
  private final Extensions extensions;
  private final Publishing publishing;
  private final Threads threads;
  private final Quarantine quarantine = new Quarantine();

  /** Those that have not ended, draining ones too. */
  private final Set<RunningSubscription> running = new CopyOnWriteArraySet<>();

  /** Who runs each group on each channel, until asked to stop. */
  private final Map<String, RunningSubscription> claims = new ConcurrentHashMap<>();

  private boolean keepingAlive;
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
    threads.every(
        Duration.ofSeconds(1), () -> quarantine.drivers.forEach(SubscriberDriver::recover));
  }

  /**
   * Starts subscribers, all or none, and returns once they are receiving. Throws first if there are
   * any mistakes.
   */
  public Subscription start(List<SubscriberDefinition> definitions, Mistakes mistakes) {
    RunningSubscription subscription = claim(definitions, mistakes);
    Deadline deadline = Deadline.in(settings.get(Setting.CONNECT_TIMEOUT));
    try {
      // Every group exists before any handler can publish to it.
      forEach(subscription.consumers(), mistakes, consumer -> consumer.declare(deadline));
      subscription.open();
      forEach(subscription.consumers(), mistakes, consumer -> consumer.awaitStart(deadline));
    } catch (RuntimeException e) {
      subscription.close();
      throw e;
    }
    keepAlive();
    return subscription;
  }

  /**
   * Keeps the JVM alive while anything runs, so that a service's {@code main} may simply return.
   */
  private synchronized void keepAlive() {
    if (!keepingAlive) {
      keepingAlive = true;
      Thread thread = new Thread(this::awaitAll, "tidings-subscriptions");
      thread.setDaemon(false);
      thread.start();
    }
  }

  private void awaitAll() {
    while (true) {
      RunningSubscription any;
      synchronized (this) {
        any = running.stream().findAny().orElse(null);
        keepingAlive = any != null;
      }
      if (any == null) {
        return;
      }
      any.ended().join();
    }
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

  private synchronized RunningSubscription claim(
      List<SubscriberDefinition> definitions, Mistakes mistakes) {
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
    RunningSubscription subscription = new RunningSubscription(
        settings.get(Setting.CLOSE_TIMEOUT),
        threads,
        stopped -> claims.values().removeIf(stopped::equals));
    definitions.forEach(subscriber -> assemble(subscriber, subscription));
    wanted.forEach(claim -> claims.put(claim, subscription));
    running.add(subscription);
    var unused = subscription.ended().thenRun(() -> running.remove(subscription));
    return subscription;
  }

  private void assemble(SubscriberDefinition subscriber, RunningSubscription subscription) {
    SubscriberDriver driver =
        new SubscriberDriver(subscriber.name(), policy(subscriber), threads, quarantine);
    for (String channel : subscriber.byChannel().keySet()) {
      List<ConsumerDriver> brokers = new ArrayList<>();
      for (Link link : links.consuming(channel)) {
        Declaration declaration = declaration(subscriber, channel, link);
        Processor processor = new Processor(
            subscriber,
            declaration.group,
            new EnvelopeReader(channel, contracts, settings),
            new Router(subscriber, channel, contracts),
            new Invoker(subscriber, channel, extensions),
            subscription.counters);
        brokers.add(
            new ConsumerDriver(driver, declaration, processor, publishing, subscription::gap));
      }
      driver.consumers.addAll(brokers);
      if (subscriber.ordered() && brokers.size() > 1) {
        new BrokerMove(driver, brokers, subscription.ended()).start();
      }
    }
    subscription.drivers.add(driver);
    quarantine.drivers.add(driver);
  }

  private Policy policy(SubscriberDefinition subscriber) {
    String group = subscriber.broadcast() ? null : subscriber.name();
    long memory = 8 << 20;
    return new Policy(
        group == null ? Mode.BROADCAST : subscriber.ordered() ? Mode.ORDERED : Mode.GROUP,
        subscriber.concurrency(),
        settings.handlerTimeout(group).toNanos(),
        Optional.ofNullable(group)
            .flatMap(name -> settings.find(Setting.GROUP_RATE, name))
            .orElse(Double.POSITIVE_INFINITY),
        group != null
            && extensions.detectsOutages()
            && settings.find(Setting.GROUP_OUTAGE, group).orElseThrow(),
        settings.prefetchMax(),
        // An ordered group holds what waits behind a retry, so it gets more room.
        subscriber.ordered() ? Math.max(memory, Runtime.getRuntime().maxMemory() / 16) : memory);
  }

  private Declaration declaration(SubscriberDefinition subscriber, String channel, Link link) {
    return new Declaration(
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
    List<Declaration> declarations = definitions.stream()
        .flatMap(subscriber -> subscriber.byChannel().keySet().stream()
            .flatMap(channel -> links.consuming(channel).stream()
                .map(link -> declaration(subscriber, channel, link))))
        .toList();
    forEach(declarations, mistakes, declaration -> declaration.keepDeclared(deadline));
  }

  /** Reports on each group and broadcast on each channel. */
  public List<Health.Part> health() {
    return running.stream()
        .flatMap(subscription -> subscription.consumers().stream())
        .map(ConsumerDriver::health)
        .toList();
  }

  /**
   * Starts no further handler, and gives a future that completes by the deadline, when the running
   * ones have finished.
   */
  public synchronized CompletableFuture<?> close(Deadline deadline) {
    closed = true;
    List<RunningSubscription> all = List.copyOf(running);
    all.forEach(subscription -> subscription.stop(deadline));
    return CompletableFuture.allOf(
        all.stream().map(RunningSubscription::ended).toArray(CompletableFuture<?>[]::new));
  }
}
