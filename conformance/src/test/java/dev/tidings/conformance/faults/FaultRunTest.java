package dev.tidings.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

class FaultRunTest {
  private record Run(int exit, String report) {}

  private static Run run(Stage stage, String name, String options) {
    String line = "--broker " + stage.kind() + " --logs target/faults/" + stage.channel() + "-"
        + name + " " + options;
    ByteArrayOutputStream report = new ByteArrayOutputStream();
    try {
      int exit = FaultRun.run(new PrintStream(report, true, UTF_8), line.split(" "));
      return new Run(exit, report.toString(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @OnBothBrokers
  void oneFaultOfEachKindBreaksNoPromise(Stage stage) {
    // Most of a run is waiting for time-outs and retries, so the kinds are shared out among three.
    List<CompletableFuture<Run>> runs = Stream.of(
            "kill-broker,kill-subscriber,kill-publisher,cut,fill,freeze",
            "restart,slow-handler,suspend",
            "pause,listeners,outage")
        .map(kinds -> CompletableFuture.supplyAsync(
            () -> runEachOnce(stage, kinds), task -> new Thread(task).start()))
        .toList();

    List<Run> ended = runs.stream().map(CompletableFuture::join).toList();

    assertThat(ended).allSatisfy(run -> {
      assertThat(run.report())
          .contains("Published: 14,000", "Confirmed but never handled: 0")
          .contains("Futures left hanging: 0", "PASSED");
      assertThat(run.exit()).isZero();
    });
    assertThat(ended.stream().map(Run::report).collect(joining()))
        .contains(Stream.of(Fault.values())
            .map(fault -> "| Recovery from 1 x " + RunOptions.word(fault) + " | ")
            .toList());
  }

  private static Run runEachOnce(Stage stage, String kinds) {
    String[] each = kinds.split(",", -1);
    return run(stage, each[0], "--count 14000 --faults " + each.length + " --only " + kinds);
  }

  @OnBothBrokers
  void checkerFailsWhenAcknowledgingComesBeforeTheWork(Stage stage) {
    Run run = run(
        stage,
        "ack-first",
        "--count 2000 --faults 2 --only kill-subscriber --ack-first --patience 12");

    // With nothing left at the broker, the messages are lost rather than late.
    assertThat(run.report())
        .containsPattern("Confirmed but never handled: [1-9]")
        .contains("plain group: 0 waiting, 0 dead", "ordered group: 0 waiting, 0 dead", "FAILED");
    assertThat(run.exit()).isOne();
  }
}
