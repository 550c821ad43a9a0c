package dev.tidings.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.stream.Stream;

class FaultRunTest {
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();

  private int run(Stage stage, String options) throws IOException {
    String line =
        "--broker " + stage.kind() + " --logs target/faults/" + stage.channel() + " " + options;
    return FaultRun.run(new PrintStream(report, true, UTF_8), line.split(" "));
  }

  @OnBothBrokers
  void oneFaultOfEachKindLosesNothing(Stage stage) throws IOException {
    int exit = run(stage, "--count 35000 --faults 6");

    assertThat(report.toString(UTF_8))
        .contains("Published: 35,000", "Confirmed but never handled: 0", "Futures left hanging: 0")
        .contains(
            Stream.of(Fault.values()).map(fault -> "1 x " + Plan.word(fault)).toList())
        .contains("PASSED");
    assertThat(exit).isZero();
  }

  @OnBothBrokers
  void checkerFailsWhenAcknowledgingComesBeforeTheWork(Stage stage) throws IOException {
    int exit =
        run(stage, "--count 2000 --faults 2 --only kill-subscriber --ack-first --patience 12");

    // With nothing left at the broker, the messages are lost rather than late.
    assertThat(report.toString(UTF_8))
        .containsPattern("Confirmed but never handled: [1-9]")
        .contains("plain group: 0 waiting, 0 dead", "ordered group: 0 waiting, 0 dead", "FAILED");
    assertThat(exit).isOne();
  }
}
