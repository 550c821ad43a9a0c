package dev.tidings.conformance.faults;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The program behind {@code scripts/faults}. */
public final class FaultRun {
  private FaultRun() {}

  /** Runs what the arguments say, and exits with its verdict. */
  public static void main(String[] args) throws IOException {
    System.exit(run(System.out, args));
  }

  static int run(PrintStream out, String... args) throws IOException {
    if (List.of(args).contains("--help")) {
      out.print(RunOptions.USAGE);
      return 0;
    }
    RunOptions options;
    try {
      options = RunOptions.parse(args);
    } catch (IllegalArgumentException e) {
      out.println(e.getMessage() + "\n\n" + RunOptions.USAGE);
      return 2;
    }
    boolean allPassed = true;
    List<Report> reports = new ArrayList<>();
    for (BrokerKind kind : options.brokers()) {
      String broker = RunOptions.word(kind) + (options.cluster() ? " cluster" : "");
      out.println(
          "== " + RunOptions.word(options.mode()) + " on " + broker + ", seed " + options.seed());
      Report report = new Report(out, broker);
      reports.add(report);
      long start = System.nanoTime();
      boolean passed;
      try (Deployment deployment = new Deployment(options, kind)) {
        boolean complete = run(deployment, report);
        passed = check(deployment, report) && complete;
      }
      out.println((passed ? "PASSED" : "FAILED") + " in "
          + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s; the logs are in "
          + options.logs());
      allPassed &= passed;
    }
    out.print("\n" + Report.table(reports));
    return allPassed ? 0 : 1;
  }

  /** Returns whether the run reached its end. */
  private static boolean run(Deployment deployment, Report report) {
    try {
      switch (deployment.options.mode()) {
        case FAULTS -> new FaultInjector(deployment, report).run();
        case BACKLOG -> new LoadTests(deployment, report).backlog();
        case BLOCKED -> new LoadTests(deployment, report).blocked();
        case DEAD_LETTERS -> new LoadTests(deployment, report).deadLetters();
      }
      return true;
    } catch (RunAborted e) {
      report.note("The run broke off: " + e.getMessage());
      return false;
    }
  }

  /** Stops the subscribers, and returns whether every promise was kept. */
  private static boolean check(Deployment deployment, Report report) {
    deployment.stopSubscribers();
    Map<Group, Set<Integer>> parked = new EnumMap<>(Group.class);
    try (Tidings bus = deployment.operator().connect()) {
      for (Group group : Group.values()) {
        GroupQueue queue = Deployment.queue(bus, group);
        GroupQueue.Status left = queue.status().orElseThrow();
        report.note("Left for the " + group.id() + " group: " + left.backlog() + " waiting, "
            + left.deadLetters() + " dead letters");
        Set<Integer> numbers = new HashSet<>();
        queue.deadLetters().forEach(letter -> {
          numbers.add(Numbered.numberOf(letter));
          deployment.log("PARKED " + Numbered.numberOf(letter) + " in " + group.id() + ": "
              + letter.cause() + ", " + letter.reason());
        });
        parked.put(group, numbers);
      }
    }
    return new Checker(deployment.results, parked, report).check();
  }

  /** Returns the seconds that some work takes. */
  static double time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
