package dev.tidings.conformance.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Sends the messages in equal shares, and injects one fault into each share but the first. The next
 * share starts once every confirmed message has been handled.
 *
 * <p>Half of a share goes at full speed, so that the fault meets full buffers. The rest goes at a
 * steady rate, so that a fault that lasts has traffic throughout.
 */
final class FaultInjector {
  private static final Duration STEADY_TRAFFIC = Duration.ofSeconds(12);
  private static final int STEPS = 1200;

  private final Deployment deployment;
  private final RunOptions options;
  private final Results results;
  private final Controls controls;
  private final Report report;
  private final Random random;

  FaultInjector(Deployment deployment, Report report) {
    this.deployment = deployment;
    this.options = deployment.options;
    this.results = deployment.results;
    this.controls = deployment.controls;
    this.report = report;
    this.random = new Random(options.seed());
  }

  void run() {
    List<Fault> faults = IntStream.range(0, options.faults())
        .mapToObj(i -> options.kinds().get(i % options.kinds().size()))
        .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(faults, random);
    deployment.startPublisher();
    deployment.startSubscriber();
    deployment.startSubscriber();
    deployment.awaitReady();
    deployment.publishAndCatchUp(end(0));
    Map<Fault, List<Double>> recoveries = new EnumMap<>(Fault.class);
    for (int i = 0; i < faults.size(); i++) {
      Fault fault = faults.get(i);
      double seconds = runShare(fault, end(i), end(i + 1));
      recoveries.computeIfAbsent(fault, kind -> new ArrayList<>()).add(seconds);
      report.note("  fault " + (i + 1) + " of " + faults.size() + ", " + RunOptions.word(fault)
          + ": caught up in " + Report.seconds(seconds));
    }
    // A last message for each key queues behind any repeats, so none is under way at the check.
    deployment.publishAndCatchUp(options.count());
    recoveries.forEach(this::reportRecovery);
  }

  private int end(int share) {
    return (int) ((share + 1L) * (options.count() - Numbered.KEYS) / (options.faults() + 1));
  }

  /** Returns the seconds from the end of the fault until both groups have caught up. */
  private double runShare(Fault fault, int from, int to) {
    int share = to - from;
    controls.allow(from + share / 2);
    deployment.await(
        share / 20 + random.nextInt(share / 5),
        () -> IntStream.range(from, to)
            .filter(number -> results.calls(Group.PLAIN, number) > 0)
            .count());
    deployment.log("FAULT " + RunOptions.word(fault) + " at message " + results.started());
    if (!fault.isClean()) {
      results.faultBegins();
    }
    double seconds;
    try {
      // The last few are held back, so that catching up always takes a new publish and its
      // handling.
      withSteadyTraffic(to - share / 100, () -> fault.inject(deployment, random));
      seconds = FaultRun.time(() -> deployment.publishAndCatchUp(to));
    } finally {
      fault.restore(deployment);
    }
    if (!fault.isClean()) {
      results.faultEnds();
    }
    return seconds;
  }

  private void withSteadyTraffic(int limit, Runnable work) {
    int from = controls.allowed();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    long interval = STEADY_TRAFFIC.toMillis() / STEPS;
    for (int step = 1; step <= STEPS; step++) {
      int allowed = from + (int) ((long) (limit - from) * step / STEPS);
      var unused =
          timer.schedule(() -> controls.allow(allowed), step * interval, TimeUnit.MILLISECONDS);
    }
    try {
      work.run();
    } finally {
      timer.shutdownNow();
    }
  }

  private void reportRecovery(Fault fault, List<Double> times) {
    Collections.sort(times);
    int count = times.size();
    report.add(
        "Recovery from " + count + " x " + RunOptions.word(fault),
        String.format(
            Locale.ROOT,
            "%.1f s (%.1f)",
            (times.get((count - 1) / 2) + times.get(count / 2)) / 2,
            times.get(count - 1)));
  }
}
