package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.time.Instant;

class HistoryTest {
  private static void record(Stage stage) {
    Run.on(stage, "channels @ --history 1h").exits(0);
    Run.on(stage, "publish @.{to}")
        .input(
            "{\"to\": \"a\", \"n\": 1} {\"to\": \"b\", \"n\": 2} {\"to\": \"c\", \"n\": 3} {\"to\": \"a\", \"n\": 4}")
        .exits(0);
  }

  @OnBothBrokers
  void replayPrintsWhatIsSelected(Stage stage) {
    record(stage);

    Run early =
        Run.on(stage, "replay @.a @.b --from 2d --json --where", "n > 1").exits(0);
    assertThat(early.each("/data/n")).containsExactly("2", "4");
    assertThat(early.err()).contains("only complete from", "Replayed 2 messages");
    assertThat(Run.on(stage, "replay @.# --to 1h").exits(0).out()).isEmpty();
    assertThat(Run.on(stage, "replay @.# --contract order.placed").exits(0).out())
        .isEmpty();

    Run cut = Run.on(stage, "replay @.#").closingOutputAfter(1).exits(1);
    assertThat(cut.lines()).hasSize(1);
    assertThat(cut.err().lines()).containsExactly("error: cannot write the output: Broken pipe");
  }

  @OnBothBrokers
  void replayFillsOneGroupAndAnOrderedOneOnlyOnPurpose(Stage stage) {
    record(stage);
    Run.on(stage, "groups create g --topic @.#").exits(0);
    Run.on(stage, "groups create strict --topic @.# --ordered").exits(0);

    assertThat(Run.on(stage, "replay @.a --into g --again --json").exits(0).each("/replayed"))
        .containsExactly("2");
    assertThat(Run.on(stage, "groups status g --channel @").exits(0).out())
        .contains("2 messages")
        .doesNotContain("drained");
    assertThat(Run.on(stage, "replay @.a --into strict").exits(1).err()).contains("--ordered");
    assertThat(Run.on(stage, "groups status strict --channel @").exits(0).out())
        .contains("It is drained");
    assertThat(Run.on(stage, "replay @.a --into strict --ordered").exits(0).out())
        .contains("2 messages");
  }

  @OnBothBrokers
  void historyIsOnlyLostOnPurpose(Stage stage) {
    record(stage);
    Instant recorded = Instant.now();
    assertThat(Run.on(stage, "channels @ --history 30m --json").exits(0).each("/history"))
        .containsExactly("30m");
    assertThat(Run.on(stage, "channels @ --history off").exits(1).err()).contains("--discard");
    Stage.patiently().until(() -> Instant.now().isAfter(recorded.plusSeconds(2)));
    assertThat(Run.on(stage, "channels @ --history 1s").exits(1).err()).contains("older than 1s");
    assertThat(Run.on(stage, "replay @.#").exits(0).lines()).hasSize(4);

    assertThat(Run.on(stage, "channels @ --history OFF --discard").exits(0).out())
        .contains("no history");
    assertThat(Run.on(stage, "replay @.#").exits(1).err()).contains("--history");
  }
}
