package dev.tidings.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.ChildJvm;
import dev.tidings.conformance.rig.ChildProcess;
import dev.tidings.conformance.rig.FaultProxy;
import dev.tidings.conformance.rig.TestBroker;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The processes of one run: brokers behind proxies, a publisher and subscribers. */
final class Plant implements AutoCloseable {
  /** A run that cannot go on. */
  static final class Stopped extends RuntimeException {
    Stopped(String reason) {
      super(reason);
    }
  }

  /** What a publisher or subscriber prints once it has started. */
  static final String READY = "The service is ready";

  final Plan plan;
  final Board board;
  final List<TestBroker> nodes;
  final List<FaultProxy> proxies;
  final List<ChildProcess> subscribers = new ArrayList<>();

  private final PrintStream log;
  private @Nullable ChildProcess publisher;

  /** Every message before this one is finished. */
  private int finished;

  Plant(Plan plan, BrokerKind kind) throws IOException {
    this.plan = plan;
    board = Board.create(plan.count());
    String name =
        Plan.word(plan.mode()) + "-" + Plan.word(kind) + (plan.cluster() ? "-cluster" : "");
    log = new PrintStream(
        Files.createDirectories(plan.logs()).resolve(name + ".log").toFile(), UTF_8);
    nodes = plan.cluster() ? kind.startCluster().nodes() : List.of(kind.start());
    proxies = nodes.stream().map(FaultProxy::to).toList();
    try (Tidings bus = operator().connect()) {
      queue(bus, Board.Team.PLAIN).create(Numbered.TOPIC);
      queue(bus, Board.Team.ORDERED).createOrdered(Numbered.TOPIC);
    }
  }

  /** Starts a bus in this process, which no proxy stands in front of. */
  Tidings.Builder operator() {
    int[] ports = nodes.stream().mapToInt(TestBroker::port).toArray();
    return Tidings.builder().url(nodes.get(0).urlThrough(ports)).closeOnExit(false);
  }

  static GroupQueue queue(Tidings bus, Board.Team team) {
    return bus.group(team.group(), Numbered.CHANNEL);
  }

  void startPublisher() {
    publisher = start(PublisherMain.class, Integer.toString(plan.size()));
  }

  void killPublisher() {
    requireNonNull(publisher).kill();
    publisher = null;
    IntStream.range(finished, board.started())
        .filter(number -> board.outcome(number) == Board.Outcome.OPEN)
        .forEach(number -> board.end(number, Board.Outcome.ABANDONED));
  }

  void startSubscriber() {
    subscribers.add(start(SubscriberMain.class, Boolean.toString(plan.ackFirst())));
  }

  void awaitReady() {
    children().forEach(child -> child.awaitLine(READY));
  }

  private ChildProcess start(Class<?> main, String argument) {
    int[] ports = proxies.stream().mapToInt(FaultProxy::port).toArray();
    return ChildJvm.of(main)
        .options("-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseSerialGC")
        .options("-Dtidings.broker.url=" + nodes.get(0).urlThrough(ports))
        .args(board.file.toString(), argument)
        .onLine(line -> note(main.getSimpleName() + " " + line))
        .start();
  }

  void note(String line) {
    log.println(Instant.now() + " " + line);
  }

  /** Waits until all that the publisher is allowed has ended, and been handled if confirmed. */
  void catchUp() {
    await(board.allowed(), () -> {
      while (finished < board.started() && board.finished(finished)) {
        finished++;
      }
      return finished;
    });
  }

  /** Waits until a figure reaches its goal, for as long as it keeps rising. */
  void await(long goal, LongSupplier figure) {
    long best = -1;
    long moved = 0;
    for (long now = figure.getAsLong(); now < goal; now = figure.getAsLong()) {
      if (now > best) {
        best = now;
        moved = System.nanoTime();
      } else if (System.nanoTime() - moved > plan.patience().toNanos()) {
        throw new Stopped("nothing moved for " + plan.patience().toSeconds() + " s");
      }
      children().filter(child -> !child.isAlive()).forEach(child -> {
        List<String> lines = child.lines();
        throw new Stopped("a process ended by itself: "
            + lines.subList(Math.max(0, lines.size() - 3), lines.size()));
      });
      pass(Duration.ofMillis(10));
    }
  }

  static void pass(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Stopped("interrupted");
    }
  }

  /** Ends the subscribers in good order, so that the broker shows all that they held. */
  void stopSubscribers() {
    subscribers.forEach(ChildProcess::terminate);
    subscribers.forEach(ChildProcess::awaitExit);
    subscribers.clear();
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
