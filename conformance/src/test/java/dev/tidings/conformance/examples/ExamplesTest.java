package dev.tidings.conformance.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.rig.ChildJvm;
import dev.tidings.conformance.rig.ChildProcess;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.contracts.compatibility.Compatibility;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs each example as {@code scripts/demo} does. They own the channels weather and order. */
class ExamplesTest {
  private static List<String> run(Class<?> example, String url) {
    try (ChildProcess process = ChildJvm.of(example)
        .options(
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.logFile=System.err",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error")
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
    assertThat(lines).anySatisfy(line -> assertThat(line).contains("refused", "$.humidity", "140"));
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

  @Test
  void theOrderContractKeepsItsPromises() {
    assertThat(
            Compatibility.check(Contracts.onClassPath(getClass().getClassLoader()), "order.placed"))
        .singleElement()
        .matches(Comparison::passes);
  }
}
