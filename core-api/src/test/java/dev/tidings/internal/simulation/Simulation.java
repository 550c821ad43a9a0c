package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.MILLIS;
import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.internal.receive.machine.Effect;
import dev.tidings.internal.simulation.Scenario.Theme;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Runs the real state machines of several instances against a model broker, on a virtual clock.
 * Everything follows from the seed, so a breach can be run again exactly.
 */
public final class Simulation {
  private static final long LONGEST = 48 * 3600 * SECONDS;
  private static final int MOST_STEPS = 5_000_000;

  final Clock clock;
  final Scenario scenario;
  final Rules rules;
  final List<ModelQueue> queues = new ArrayList<>();
  final List<Instance> instances = new ArrayList<>();
  long outageUntil;
  long fullUntil;
  int records;
  int lives;

  private final List<Publisher> publishers = new ArrayList<>();
  private final Map<ModelQueue.Stored, Set<Integer>> starts = new HashMap<>();
  private final boolean verbose = Long.getLong("simulation.seed") != null;
  private boolean over;

  Simulation(long seed) {
    clock = new Clock(seed);
    scenario = new Scenario(clock);
    rules = new Rules(this);
  }

  /** Runs one seed, and describes its breach if it has one. */
  public static Optional<String> breach(long seed) {
    Simulation simulation = new Simulation(seed);
    try {
      simulation.run();
      return Optional.empty();
    } catch (Rules.Breach breach) {
      return Optional.of(breach.getMessage() + ", at " + simulation.clock.now / MILLIS
          + " ms of seed " + seed + ": " + simulation.scenario);
    } catch (RuntimeException e) {
      throw new AssertionError("Seed " + seed + " failed: " + simulation.scenario, e);
    }
  }

  void run() {
    for (int channel = 0; channel < scenario.channels; channel++) {
      queues.add(new ModelQueue(clock, scenario, rules));
      publishers.add(new Publisher(this, queues.get(channel)));
    }
    for (int i = 0; i < scenario.instances; i++) {
      instances.add(start());
    }
    long span = plan();
    clock.after(span, this::watch);
    for (int steps = 0;
        !over && clock.now < LONGEST && steps < MOST_STEPS && clock.step();
        steps++) {
      rules.afterStep();
    }
    rules.atEnd();
  }

  /** Schedules the publishes and all that disturbs them, and returns how long that takes. */
  private long plan() {
    long time = 0;
    long gap = scenario.duration / scenario.events.size();
    for (Event event : scenario.events) {
      time += clock.chance(0.7) ? 0 : clock.between(0, 6 * gap);
      clock.after(time, () -> publishers.get(event.channel).publish(event));
    }
    if (scenario.theme == Theme.OUTAGE) {
      outageUntil = clock.now + clock.between(20, 200) * SECONDS;
    }
    long span = time + 2 * SECONDS;
    for (int i = clock.upTo(scenario.theme == Theme.OUTAGE ? 2 : 10); i > 0; i--) {
      clock.after(clock.between(0, span), this::disturb);
    }
    return span;
  }

  private void disturb() {
    Instance instance = instances.get(clock.upTo(instances.size()));
    Publisher publisher = publishers.get(clock.upTo(publishers.size()));
    switch (clock.upTo(scenario.theme == Theme.FAULTS ? 9 : 2)) {
      case 0 -> instance.stop();
      case 1 -> {
        instance.fire(machine -> machine.pause(true));
        clock.after(
            clock.between(0, 2 * SECONDS),
            () -> instance.fire(machine -> machine.pause(instance.stopping)));
      }
      case 2 -> {
        rules.externalFault(0);
        instance.crash();
      }
      case 3 -> instance.freeze(clock.between(100 * MILLIS, 25 * SECONDS));
      case 4 -> instance.cut(clock.between(0, 50 * MILLIS), clock.between(0, 300 * MILLIS));
      case 5 ->
        instance.cut(
            clock.between(10 * SECONDS, 15 * SECONDS), clock.between(10 * SECONDS, 15 * SECONDS));
      case 6 -> {
        rules.fault(0);
        publisher.cut(clock.between(0, clock.chance(0.1) ? 40 * SECONDS : SECONDS));
      }
      case 7 -> publisher.reject(scenario.quirks.rejects() ? clock.between(0, 2 * SECONDS) : 0);
      default -> fullUntil = scenario.quirks.blocksWhenFull() ? clock.now + 5 * SECONDS : 0;
    }
  }

  /** Ends the run once nothing is left, and does the broker's own rounds until then. */
  private void watch() {
    queues.forEach(ModelQueue::checkTimeouts);
    over = publishers.stream().allMatch(Publisher::isIdle)
        && scenario.events.stream().allMatch(event -> event.copies == 0)
        && instances.stream().allMatch(instance -> !instance.alive || instance.workers.isEmpty());
    clock.after(SECONDS, this::watch);
  }

  /** Prints a step, if this run is being replayed to find a breach. */
  void log(Instance instance, Object what) {
    if (verbose) {
      String text = what instanceof Effect.Run run
          ? (run.task().reading() ? "Read " : "Run ") + run.task().job()
          : what.toString();
      System.out.println(
          clock.now / MILLIS + " #" + instance.life + " " + text.replaceAll("dev[\\w.$]+\\.", ""));
    }
  }

  private Instance start() {
    lives++;
    return new Instance(this);
  }

  /** Starts the process again, as a supervisor would. */
  void replace(Instance ended) {
    clock.after(
        clock.between(10 * MILLIS, 2 * SECONDS),
        () -> instances.set(instances.indexOf(ended), start()));
  }

  /** Returns the recorded starts of a message. */
  Set<Integer> starts(ModelQueue.Stored stored) {
    return starts.computeIfAbsent(stored, unused -> new HashSet<>());
  }

  boolean isOver() {
    return over;
  }

  long killers() {
    return scenario.events.stream()
        .filter(event -> event.kind == Event.Kind.KILLER)
        .count();
  }
}
