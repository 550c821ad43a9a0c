package dev.tidings.conformance.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.contracts.compatibility.Compatibility;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each example as {@code scripts/demo} does. They own the channels weather, order, chat, job
 * and ticket.
 */
class ExamplesTest {
  private static List<String> run(Class<?> example, String url, String... args) {
    try (ChildProcess process = ChildJvm.of(example)
        .options(
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.logFile=System.err",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error")
        .args(args)
        .env("TIDINGS_BROKER_URL", url)
        .start()) {
      assertThat(process.awaitExit()).as(process::output).isZero();
      return process.lines();
    }
  }

  private static void runWeather(String url) {
    List<String> lines = run(dev.tidings.examples.weather.Main.class, url);

    assertThat(lines)
        .filteredOn(line -> line.startsWith("dashboard") || line.startsWith("alerts"))
        .containsExactlyInAnyOrder(
            "dashboard: Oslo has 14.5 C",
            "dashboard: Lima has 22.0 C",
            "dashboard: Cairo has 38.5 C",
            "alerts:    heat warning for Cairo");
    assertThat(lines)
        .anySatisfy(line -> assertThat(line).contains("refused", "$.humidity", "at most 100"));
  }

  @Test
  void weatherRunsWithNoBrokerInstalled() {
    runWeather("embedded:");
  }

  @OnBothBrokers
  void weatherRunsTwiceOnOneBroker(Stage stage) {
    runWeather(stage.broker().url());
    runWeather(stage.broker().url());
  }

  @OnBothBrokers
  void everyOrderIsChargedOnceByAReleaseThatCanReadIt(Stage stage) {
    assertThat(run(dev.tidings.examples.orders.Main.class, stage.broker().url()))
        .filteredOn(line -> line.contains(" charges "))
        .map(String::strip)
        .containsExactlyInAnyOrder(
            "billing 1.0 charges A, written in 1.0: 19.90 EUR",
            "billing 1.0 charges B, written in 1.1: 19.90 EUR",
            "billing 1.1 charges C, written in 1.0: 19.90 EUR, coupon none",
            "billing 1.1 charges D, written in 1.1: 19.90 EUR, coupon SPRING",
            "billing 2.0 charges E, written in 2.0: 19.90 CHF",
            "billing 2.0 charges F, written in 1.0: 19.90 EUR",
            "billing 2.0 charges G, written in 1.1: 19.90 EUR");
  }

  @OnBothBrokers
  void aWhisperReachesOnePersonLiveOrPlayedBack(Stage stage) {
    List<String> lines = run(
            dev.tidings.examples.chat.Main.class, stage.broker().url())
        .stream()
        .map(String::strip)
        .toList();

    assertThat(lines)
        .filteredOn(line -> line.contains(" hears "))
        .containsExactlyInAnyOrder(
            "Ada hears Ada shout: Lunch at noon?",
            "Ben hears Ada shout: Lunch at noon?",
            "Ada hears Ben whisper: It is Cy's birthday.",
            "Ada hears Ben shout: Count me in.",
            "Ben hears Ben shout: Count me in.");
    assertThat(lines)
        .filteredOn(line -> line.contains(" plays back "))
        .containsExactly(
            "Cy plays back Ada shout: Lunch at noon?",
            "Cy plays back Ada whisper: Do come.",
            "Cy plays back Ben shout: Count me in.");
  }

  @OnBothBrokers
  void anInterruptedJobIsFinishedByAnotherWorker(Stage stage) {
    assertThat(run(dev.tidings.examples.jobs.Main.class, stage.broker().url()))
        .map(String::strip)
        .contains("Ada starts the report", "Ben starts the report")
        .filteredOn(line -> line.contains(" finishes "))
        .containsExactlyInAnyOrder(
            "Ben finishes the report", "Ben finishes the menu", "Ben finishes the poster");
  }

  @Test
  void everyTicketIsHandledOnTheWayFromArtemisToRabbitMq() {
    try (Stage old = new Stage(BrokerKind.ARTEMIS);
        Stage next = new Stage(BrokerKind.RABBITMQ)) {
      assertThat(run(
              dev.tidings.examples.moving.Main.class,
              old.broker().url(),
              next.broker().url()))
          .anyMatch(line -> line.matches("Every ticket from 1 to \\d{3,} was handled\\."));

      assertThat(old.bus().group("gate", "ticket").status()).isEmpty();
      assertThat(next.bus().group("gate", "ticket").status().orElseThrow().backlog())
          .isZero();
    }
  }

  @Test
  void theRegistryRefusesABreakingVersionAndKeepsOneThatIsInUse(@TempDir Path data) {
    assertThat(String.join(
            "\n", run(dev.tidings.examples.registry.Main.class, "embedded:", data.toString())))
        .containsSubsequence(
            "Registered order.placed:1.1",
            "Refused: ",
            "$.total",
            "shop (demo) publishes order.placed:1.1",
            "order.placed:1.0 is now deprecated",
            "cannot be retired yet: invoicing");
  }

  @Test
  void theOrderContractKeepsItsPromises() {
    assertThat(
            Compatibility.check(Contracts.onClassPath(getClass().getClassLoader()), "order.placed"))
        .singleElement()
        .matches(Comparison::passes);
  }
}
