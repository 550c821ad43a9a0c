package dev.tidings.conformance.faults;

import static dev.tidings.Health.State.DOWN;
import static dev.tidings.Health.State.STALLED;
import static dev.tidings.Health.State.UP;
import static dev.tidings.conformance.faults.Group.ORDERED;
import static dev.tidings.conformance.faults.Group.PLAIN;
import static dev.tidings.conformance.faults.HealthMonitor.OUTAGE_FAILURES;
import static dev.tidings.conformance.faults.HealthMonitor.OUTAGE_SAMPLES;
import static dev.tidings.conformance.faults.HealthMonitor.STUCK_SAMPLES;
import static dev.tidings.conformance.faults.Numbered.KEYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Health;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Shows on prepared results that each check fails when it should, and only then. */
class CheckerTest {
  // The messages of key 0. Each test starts with the first three handled.
  private static final int FIRST = 0;
  private static final int SECOND = KEYS;
  private static final int THIRD = 2 * KEYS;
  private static final int FOURTH = 3 * KEYS;

  private final Results results = Results.create(5 * KEYS);
  private final Map<Group, Set<Integer>> parked = new EnumMap<>(Group.class);
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  CheckerTest() throws IOException {
    IntStream.range(0, FOURTH).forEach(i -> handle(publish(Outcome.CONFIRMED)));
  }

  @Test
  void failsOnAConfirmedMessageThatOneGroupMissed() {
    results.handled(PLAIN, publish(Outcome.CONFIRMED));

    assertFails("Confirmed but never handled: 1");
  }

  @Test
  void failsOnAFutureThatNeverEnds() {
    publish(Outcome.OPEN);

    assertFails("Futures left hanging: 1");
  }

  @Test
  void failsOnAHandledMessageThatWasReportedAsNotStored() {
    handle(publish(Outcome.NOT_STORED));

    assertFails("Handled though reported as not stored: 1");
  }

  @Test
  void failsOnAParkedMessageWithoutCallingItLost() {
    results.handled(PLAIN, publish(Outcome.CONFIRMED));
    parked.put(ORDERED, Set.of(FOURTH));

    assertFails("Healthy but parked: 1", "Confirmed but never handled: 0");
  }

  @Test
  void failsOnAMessageThatOvertakesAnotherOfItsKey() {
    IntStream.rangeClosed(0, KEYS).forEach(i -> publish(Outcome.CONFIRMED));
    handle(FOURTH + KEYS);
    IntStream.range(FOURTH, FOURTH + KEYS).forEach(this::handle);

    assertFails("Out of order: 1");
  }

  @Test
  void passesAKeyThatGoesBackAndRunsEverythingAgain() {
    results.faultBegins();
    IntStream.of(FIRST, SECOND, THIRD).forEach(number -> results.handled(ORDERED, number));

    assertPasses("Repeats in the ordered group: 3");
  }

  @Test
  void failsOnAKeyThatEndsOnAnOlderMessage() {
    results.faultBegins();
    results.handled(ORDERED, SECOND);

    assertFails("Keys left on an older message: 1");
  }

  @Test
  void failsOnAStaleKeyThatALaterMessageCoversUp() {
    results.faultBegins();
    results.handled(ORDERED, SECOND);
    handle(publish(Outcome.CONFIRMED));

    assertFails("Keys left on an older message: 1");
  }

  @Test
  void passesTheCallThatWasRunningWhenItsProcessWasSuspended() {
    results.faultBegins();
    results.handledAfterSuspension(FIRST);

    assertPasses("Ordered calls that ended late in a suspended process: 1");
  }

  @Test
  void failsOnTheCallThatASuspendedProcessStartsNext() {
    results.faultBegins();
    results.handledAfterSuspension(FIRST);
    results.handled(ORDERED, SECOND);

    assertFails("Keys left on an older message: 1");
  }

  @Test
  void failsOnARepeatBeforeAnyFault() {
    results.handled(PLAIN, FIRST);

    assertFails("Repeated with no fault: 1");
  }

  @Test
  void passesLateRepeatsOfAFaultButNotThoseOfLaterMessages() {
    results.faultBegins();
    results.faultEnds();
    handle(publish(Outcome.CONFIRMED));
    results.handled(PLAIN, THIRD);
    assertPasses("Repeats in the plain group: 1");

    results.handled(PLAIN, FOURTH);
    assertFails("Repeated with no fault: 1");
  }

  @Test
  void failsOnHealthThatIsUpWhileAMessageWaits() {
    HealthMonitor monitor = new HealthMonitor(results, PLAIN);
    publish(Outcome.CONFIRMED);
    sample(monitor, UP, STUCK_SAMPLES + 1);
    handle(FOURTH);

    assertFails("Health UP while nothing moved: 1");
  }

  @Test
  void passesAnIdleInstanceThatIsUp() {
    sample(new HealthMonitor(results, PLAIN), UP, 2 * STUCK_SAMPLES);

    assertPasses("Health UP while nothing moved: 0");
  }

  @Test
  void passesAnInstanceThatIsUpWhileAnotherSaysWhyNothingMoves() {
    HealthMonitor standby = new HealthMonitor(results, PLAIN);
    HealthMonitor active = new HealthMonitor(results, PLAIN);
    publish(Outcome.CONFIRMED);
    for (int i = 0; i < 2 * STUCK_SAMPLES; i++) {
      sample(standby, UP, 1);
      sample(active, DOWN, 1);
    }
    handle(FOURTH);

    assertPasses("Health UP while nothing moved: 0");
  }

  @Test
  void failsOnHealthThatIsUpInAnOutageInsteadOfStalled() {
    HealthMonitor monitor = new HealthMonitor(results, PLAIN);
    IntStream.range(0, OUTAGE_FAILURES).forEach(i -> monitor.callFailed(1));
    sample(monitor, STALLED, OUTAGE_SAMPLES);
    assertPasses("Health UP while every call failed: 0");

    sample(monitor, UP, OUTAGE_SAMPLES);
    assertFails("Health UP while every call failed: 1");
  }

  private int publish(Outcome outcome) {
    int number = results.start();
    results.end(number, outcome);
    return number;
  }

  private void handle(int number) {
    results.handled(PLAIN, number);
    results.handled(ORDERED, number);
  }

  private static void sample(HealthMonitor monitor, Health.State state, int times) {
    Health health =
        new Health(List.of(), List.of(new Health.Part("group plain on delivery", state, "")));
    IntStream.range(0, times).forEach(i -> monitor.sample(health));
  }

  private void assertPasses(String... lines) {
    assertVerdict(true, lines);
  }

  private void assertFails(String... lines) {
    assertVerdict(false, lines);
  }

  private void assertVerdict(boolean expected, String... lines) {
    output.reset();
    Report report = new Report(new PrintStream(output, true, UTF_8), "prepared");
    boolean passed = new Checker(results, parked, report).check();

    assertThat(output.toString(UTF_8).lines()).contains(lines);
    assertThat(passed).as(output.toString(UTF_8)).isEqualTo(expected);
  }
}
