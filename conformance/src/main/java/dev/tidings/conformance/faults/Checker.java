package dev.tidings.conformance.faults;

import static dev.tidings.conformance.faults.Numbered.KEYS;

import dev.tidings.conformance.faults.Results.Counter;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares what the publisher was told with what the groups did. */
final class Checker {
  private final Results results;
  private final Map<Group, Set<Integer>> parked;
  private final Report report;
  private boolean passed = true;

  /** Creates a checker, given the numbers among each group's dead letters. */
  Checker(Results results, Map<Group, Set<Integer>> parked, Report report) {
    this.results = results;
    this.parked = parked;
    this.report = report;
  }

  /** Reports the figures, and returns whether every promise was kept. */
  boolean check() {
    report.add("Published", results.started());
    report.add("Confirmed", with(Outcome.CONFIRMED).count());
    report.add("Failed, maybe stored", with(Outcome.MAYBE_STORED).count());
    report.add("Failed, not stored", with(Outcome.NOT_STORED).count());
    report.add(
        "Still open in a publisher when it was killed", with(Outcome.ABANDONED).count());
    for (Group group : Group.values()) {
      report.add(
          "Repeats in the " + group.id() + " group",
          all().map(n -> Math.max(0, results.calls(group, n) - 1)).sum());
    }
    report.add("Ordered calls that ended late in a suspended process", total(Counter.LATE_CALLS));

    forbid("Confirmed but never handled", with(Outcome.CONFIRMED).filter(this::lost));
    forbid("Futures left hanging", with(Outcome.OPEN));
    forbid(
        "Handled though reported as not stored",
        with(Outcome.NOT_STORED).filter(n -> groups().anyMatch(g -> results.calls(g, n) > 0)));
    // Every message of a run is healthy: its handler succeeds sooner than its retries run out.
    forbid("Healthy but parked", all().filter(n -> groups().anyMatch(g -> isParked(g, n))));
    forbid("Out of order", all().filter(results::overtook));
    forbid("Keys left on an older message", staleKeys());
    forbid("Repeated with no fault", all().filter(results::repeatedWithoutFault));
    forbid("Health UP while nothing moved", total(Counter.UP_WHILE_STUCK));
    forbid("Health UP while every call failed", total(Counter.UP_IN_OUTAGE));
    return passed;
  }

  private boolean lost(int number) {
    return groups().anyMatch(group -> !results.finished(group, number) && !isParked(group, number));
  }

  private boolean isParked(Group group, int number) {
    return parked.getOrDefault(group, Set.of()).contains(number);
  }

  /**
   * Returns the keys that went back and did not run everything after that point again. Such a key
   * either ends on an older message, or did so until it jumped ahead to a newly published one.
   */
  private IntStream staleKeys() {
    return all()
        .filter(n -> (applied(n) && n > results.lastApplied(n % KEYS))
            || IntStream.rangeClosed(1, results.passedOver(n)).anyMatch(i -> applied(n - i * KEYS)))
        .map(n -> n % KEYS)
        .distinct();
  }

  private boolean applied(int number) {
    return results.outcome(number) == Outcome.CONFIRMED && results.calls(Group.ORDERED, number) > 0;
  }

  private static Stream<Group> groups() {
    return Stream.of(Group.values());
  }

  private IntStream all() {
    return IntStream.range(0, results.started());
  }

  private IntStream with(Outcome outcome) {
    return all().filter(number -> results.outcome(number) == outcome);
  }

  private int total(Counter counter) {
    return groups().mapToInt(group -> results.count(counter, group)).sum();
  }

  private void forbid(String what, int breaches) {
    report.add(what, breaches);
    passed &= breaches == 0;
  }

  private void forbid(String what, IntStream breaches) {
    int[] numbers = breaches.toArray();
    forbid(what, numbers.length);
    if (numbers.length > 0) {
      report.note(
          "  the first: " + Arrays.toString(Arrays.copyOf(numbers, Math.min(10, numbers.length))));
    }
  }
}
