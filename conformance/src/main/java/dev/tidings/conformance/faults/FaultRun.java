package dev.tidings.conformance.faults;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** The program behind {@code scripts/faults}. */
public final class FaultRun {
  private FaultRun() {}

  /** Runs what the arguments say, and exits with its verdict. */
  public static void main(String[] args) throws IOException {
    System.exit(run(System.out, args));
  }

  static int run(PrintStream out, String... args) throws IOException {
    if (List.of(args).contains("--help")) {
      out.print(Plan.USAGE);
      return 0;
    }
    Plan plan;
    try {
      plan = Plan.parse(args);
    } catch (IllegalArgumentException e) {
      out.println(e.getMessage() + "\n\n" + Plan.USAGE);
      return 2;
    }
    boolean passed = true;
    for (BrokerKind kind : plan.brokers()) {
      out.println("== " + Plan.word(plan.mode()) + " on " + Plan.word(kind)
          + (plan.cluster() ? ", as a cluster" : "") + ", seed " + plan.seed());
      long start = System.nanoTime();
      boolean sound;
      try (Plant plant = new Plant(plan, kind)) {
        sound = run(plant, out);
      }
      out.println((sound ? "PASSED" : "FAILED") + " in "
          + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s; the logs are in "
          + plan.logs());
      passed &= sound;
    }
    return passed ? 0 : 1;
  }

  private static boolean run(Plant plant, PrintStream out) {
    boolean complete = true;
    try {
      switch (plant.plan.mode()) {
        case FAULTS -> new Campaign(plant, out).run();
        case BACKLOG -> new Endurance(plant, out).backlog();
        case BLOCKED -> new Endurance(plant, out).blocked();
        case DEAD_LETTERS -> new Endurance(plant, out).deadLetters();
      }
    } catch (Plant.Stopped e) {
      out.println("The run broke off: " + e.getMessage());
      complete = false;
    }
    plant.stopSubscribers();
    boolean sound = new Checker(plant.board, out).check();
    try (Tidings bus = plant.operator().connect()) {
      for (Board.Team team : Board.Team.values()) {
        GroupQueue.Status left = Plant.queue(bus, team).status().orElseThrow();
        out.println("Left for the " + team.group() + " group: " + left.backlog() + " waiting, "
            + left.deadLetters() + " dead letters");
      }
    }
    return complete && sound;
  }

  /** Gives the seconds that some work takes. */
  static double time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
