package dev.tidings.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.FaultProxy;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The processes of one run: brokers behind proxies, a publisher and subscribers. */
final class Deployment implements AutoCloseable {
  /** What a publisher or subscriber prints once it has started. */
  static final String READY = "The service is ready";

  final RunOptions options;
  final Results results;
  final Controls controls;
  final List<TestBroker> nodes;
  final List<FaultProxy> proxies;
  final List<ChildProcess> subscribers = new ArrayList<>();

  private final PrintStream log;
  private @Nullable ChildProcess publisher;
  private int processes;
  private long progressLogged = System.nanoTime();

  /** For each group, the number before which it has finished every message. */
  private final Map<Group, Integer> finished = new EnumMap<>(Group.class);

  Deployment(RunOptions options, BrokerKind kind) throws IOException {
    this.options = options;
    results = Results.create(options.count());
    controls = Controls.create();
    String name = RunOptions.word(options.mode()) + "-" + RunOptions.word(kind)
        + (options.cluster() ? "-cluster" : "");
    log = new PrintStream(
        Files.createDirectories(options.logs()).resolve(name + ".log").toFile(), UTF_8);
    nodes = options.cluster() ? kind.startCluster().nodes() : List.of(kind.start());
    proxies = nodes.stream().map(TestBroker::proxy).toList();
    try (Tidings bus = operator().connect()) {
      queue(bus, Group.PLAIN).create(Numbered.TOPIC);
      queue(bus, Group.ORDERED).createOrdered(Numbered.TOPIC);
    }
  }

  /** Starts a bus in this process, which no proxy stands in front of. */
  Tidings.Builder operator() {
    return operator(0);
  }

  /** Like {@link #operator()}, trying this node first. */
  Tidings.Builder operator(int node) {
    int[] ports = IntStream.range(node, node + nodes.size())
        .map(i -> nodes.get(i % nodes.size()).port())
        .toArray();
    return Tidings.builder().url(nodes.get(0).urlThrough(ports)).closeOnExit(false);
  }

  static GroupQueue queue(Tidings bus, Group group) {
    return bus.group(group.id(), Numbered.CHANNEL);
  }

  void startPublisher() {
    publisher = start(PublisherMain.class, Integer.toString(options.size()));
  }

  void killPublisher() {
    requireNonNull(publisher).kill();
    publisher = null;
    IntStream.range(finished(Group.PLAIN), results.started())
        .filter(number -> results.outcome(number) == Outcome.OPEN)
        .forEach(number -> results.end(number, Outcome.ABANDONED));
  }

  /** Ends the publisher with SIGTERM. */
  void stopPublisher() {
    requireNonNull(publisher).terminate();
    publisher.awaitExit();
    publisher = null;
  }

  /** Ends a subscriber with SIGTERM. */
  void stopSubscriber(ChildProcess subscriber) {
    subscribers.remove(subscriber);
    subscriber.terminate();
    subscriber.awaitExit();
  }

  /** Sends a signal to the subscriber with this process id, if there is one. */
  void signalSubscriber(long pid, String signal) {
    subscribers.stream().filter(one -> one.pid() == pid).forEach(one -> one.signal(signal));
  }

  void startSubscriber() {
    subscribers.add(start(SubscriberMain.class, Boolean.toString(options.ackFirst())));
  }

  void awaitReady() {
    children().forEach(child -> child.awaitLine(READY));
  }

  private ChildProcess start(Class<?> main, String argument) {
    int[] ports = proxies.stream().mapToInt(FaultProxy::port).toArray();
    String name = main.getSimpleName() + "-" + ++processes;
    return ChildJvm.of(main)
        .options("-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseSerialGC")
        .options("-Dtidings.broker.url=" + nodes.get(0).urlThrough(ports))
        .args(results.cells.file(), controls.cells.file(), argument)
        .onLine(line -> log(name + " " + line))
        .start();
  }

  void log(String line) {
    log.println(Instant.now() + " " + line);
  }

  /** Lets the publisher go on up to this many messages in all, and waits for {@link #catchUp}. */
  void publishAndCatchUp(int messages) {
    controls.allow(messages);
    catchUp();
  }

  /** Waits until all that the publisher is allowed has ended, and been handled if confirmed. */
  void catchUp() {
    await(controls.allowed(), () -> {
      int plain = finished(Group.PLAIN);
      int ordered = finished(Group.ORDERED);
      if (System.nanoTime() - progressLogged > Duration.ofSeconds(1).toNanos()) {
        progressLogged = System.nanoTime();
        log("PROGRESS published " + results.started() + "; all finished below " + plain
            + " in the plain group and " + ordered + " in the ordered");
      }
      return Math.min(plain, ordered);
    });
  }

  private int finished(Group group) {
    int number = results.firstUnfinished(group, finished.getOrDefault(group, 0));
    finished.put(group, number);
    return number;
  }

  /** Waits until a figure reaches its goal, for as long as it keeps rising. */
  void await(long goal, LongSupplier figure) {
    long best = -1;
    long moved = 0;
    for (long now = figure.getAsLong(); now < goal; now = figure.getAsLong()) {
      if (now > best) {
        best = now;
        moved = System.nanoTime();
      } else if (System.nanoTime() - moved > options.patience().toNanos()) {
        throw new RunAborted("nothing moved for " + options.patience().toSeconds() + " s");
      }
      children().filter(child -> !child.isAlive()).forEach(child -> {
        List<String> lines = child.lines();
        throw new RunAborted("a process ended by itself: "
            + lines.subList(Math.max(0, lines.size() - 3), lines.size()));
      });
      sleep(Duration.ofMillis(10));
    }
  }

  static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunAborted("interrupted");
    }
  }

  /** Ends the subscribers in good order, so that the broker shows all that they held. */
  void stopSubscribers() {
    List.copyOf(subscribers).forEach(this::stopSubscriber);
  }

  private Stream<ChildProcess> children() {
    return Stream.concat(Stream.ofNullable(publisher), subscribers.stream());
  }

  @Override
  public void close() {
    children().forEach(ChildProcess::kill);
    proxies.forEach(FaultProxy::close);
    for (TestBroker node : nodes) {
      log.println(node + " logged:\n" + node.log());
      node.close();
    }
    log.close();
  }
}
