package dev.tidings.conformance.upgrade;

import static dev.tidings.conformance.upgrade.InstanceMain.GROUPS;
import static dev.tidings.conformance.upgrade.InstanceMain.ORDERED;
import static dev.tidings.conformance.upgrade.InstanceMain.PLAIN;
import static java.util.Objects.requireNonNull;

import dev.tidings.tck.rig.ChildProcess;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one instance of a release and one of the current code in the same two groups, and has them
 * hand over to each other in the middle of their work. A breach is an
 * {@link IllegalStateException}.
 */
final class SideBySide implements AutoCloseable {
  /** How the ordered group's active instance leaves. */
  enum HandOver {
    SIGTERM,
    PAUSE,
    /** Comes last, since messages may repeat from then on. */
    KILL
  }

  private static final int BATCH = 100;

  private final Release old;
  private final Map<Release, Environment> environments;
  private final Environment environment;
  private final PrintStream log;
  private final Map<Release, ChildProcess> instances = new HashMap<>();
  private int published;
  private int commands;

  SideBySide(Release old, Environment ofOld, Environment ofCurrent, PrintStream log) {
    this.old = old;
    this.environments = Map.of(old, ofOld, Release.CURRENT, ofCurrent);
    this.environment = ofCurrent;
    this.log = log;
  }

  /** Starts both, the release first, so that it creates the groups and is active. */
  String start() {
    start(old);
    publish(old);
    awaitAll();
    start(Release.CURRENT);
    publish(Release.CURRENT);
    awaitAll();
    return published + " messages";
  }

  /** Hands over in each direction. */
  String handOverBothWays(HandOver how) {
    int before = published;
    Release first = handOver(how);
    require(!handOver(how).equals(first), "the same instance was active twice");
    List<Call> successes = calls().filter(Call::succeeded).toList();
    requireOrder(successes);
    long repeats = successes.size()
        - successes.stream()
            .map(call -> call.group() + call.number())
            .distinct()
            .count();
    require(how == HandOver.KILL || repeats == 0, repeats + " repeats with no fault");
    return (published - before) + " messages";
  }

  /** Checks that each has run retries that the other arranged. */
  String retries() {
    Map<Integer, String> failedOn = new HashMap<>();
    List<String> takers = new ArrayList<>();
    calls().filter(call -> call.group().equals(PLAIN)).forEach(call -> {
      String before = failedOn.put(call.number(), call.release());
      if (call.attempt() > 1 && !call.release().equals(before)) {
        takers.add(call.release());
      }
    });
    require(Set.copyOf(takers).size() == 2, "retries only crossed to " + Set.copyOf(takers));
    return takers.size() + " crossed";
  }

  /**
   * Checks that each has parked messages, and that each lists the poison messages and no others.
   */
  String deadLetters() {
    List<Integer> poison =
        IntStream.range(0, published).filter(InstanceMain::isPoison).boxed().toList();
    for (String group : GROUPS) {
      for (Release release : environments.keySet()) {
        require(
            calls()
                .anyMatch(call -> call.release().equals(release.name())
                    && call.group().equals(group)
                    && isLastAttempt(call)),
            release.name() + " parked nothing in the " + group + " group");
        if (release.name().equals(Release.FIRST) && environment.broker().startsWith("amqp")) {
          continue; // It does not know the queue in which they rest, as the changelog says.
        }
        Environment.await(
            release.name() + " lists " + poison + " as parked in the " + group + " group",
            () -> ask(release, "dead-letters " + group).endsWith(poison.toString()));
      }
    }
    return GROUPS.size() * poison.size() + " parked";
  }

  /** Takes the active instance away until the other has done its work. Returns which it was. */
  private Release handOver(HandOver how) {
    Release leaving = active();
    Release staying = leaving.equals(old) ? Release.CURRENT : old;
    int from = published;
    publish(leaving);
    Environment.await(
        leaving.name() + " has arranged a retry",
        () -> calls()
            .anyMatch(call -> call.number() >= from
                && call.release().equals(leaving.name())
                && !call.succeeded()));
    switch (how) {
      case SIGTERM -> {
        instance(leaving).terminate();
        instance(leaving).awaitExit();
      }
      case PAUSE -> ask(leaving, "pause");
      case KILL -> instance(leaving).kill();
    }
    publish(staying);
    awaitAll();
    require(active().equals(staying), leaving.name() + " did not hand over");
    if (how == HandOver.PAUSE) {
      ask(leaving, "resume");
    } else {
      start(leaving);
    }
    return leaving;
  }

  /** A key may go back, but never jumps over a healthy message, and so ends on its newest. */
  private void requireOrder(List<Call> successes) {
    int[] next = IntStream.range(0, Item.KEYS).map(key -> healthyFrom(key)).toArray();
    successes.stream().filter(call -> call.group().equals(ORDERED)).forEach(call -> {
      int key = call.number() % Item.KEYS;
      require(call.number() <= next[key], call + " came before " + next[key]);
      next[key] = healthyFrom(call.number() + Item.KEYS);
    });
    require(IntStream.of(next).allMatch(n -> n >= published), "a key ended on an older message");
  }

  private static int healthyFrom(int number) {
    return InstanceMain.isPoison(number) ? healthyFrom(number + Item.KEYS) : number;
  }

  private void awaitAll() {
    for (String group : GROUPS) {
      Environment.await(
          "the " + group + " group has finished " + published + " messages",
          () -> calls()
                  .filter(call -> call.group().equals(group))
                  .filter(call -> call.succeeded()
                      || (InstanceMain.isPoison(call.number()) && isLastAttempt(call)))
                  .map(Call::number)
                  .distinct()
                  .count()
              == published);
    }
  }

  private static boolean isLastAttempt(Call call) {
    return call.attempt() == InstanceMain.ATTEMPTS;
  }

  private Release active() {
    Call last =
        calls().filter(call -> call.group().equals(ORDERED)).reduce((a, b) -> b).orElseThrow();
    return last.release().equals(old.name()) ? old : Release.CURRENT;
  }

  private Stream<Call> calls() {
    return Call.readAll(environment).stream();
  }

  private void start(Release release) {
    instances.put(
        release, release.start(InstanceMain.class, requireNonNull(environments.get(release)), log));
    instance(release).awaitLine(InstanceMain.READY);
  }

  private void publish(Release release) {
    ask(release, "publish " + published + " " + (published + BATCH));
    published += BATCH;
  }

  private String ask(Release release, String command) {
    String line = command + " #" + ++commands + " ";
    instance(release).send(line);
    return instance(release).awaitLine(line);
  }

  private ChildProcess instance(Release release) {
    return requireNonNull(instances.get(release));
  }

  private static void require(boolean condition, String breach) {
    if (!condition) {
      throw new IllegalStateException(breach);
    }
  }

  @Override
  public void close() {
    instances.values().forEach(ChildProcess::kill);
  }
}
