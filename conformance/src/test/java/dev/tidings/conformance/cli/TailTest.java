package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

class TailTest {
  private static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toList();
  }

  private static void fill(Stage stage, int count) {
    Run.on(stage, "groups create g --topic @.#").exits(0);
    Run.on(stage, "publish @.x").input(String.join("\n", numbers(0, count))).exits(0);
  }

  @OnBothBrokers
  void printsCloudEventsWithEveryDigit(Stage stage) {
    String data =
        "{\"city\":\"Tromsø\",\"big\":12345678901234567890123,\"price\":0.10000000000000000000010}";
    Run tail = Run.on(stage, "tail @.# --json --count 1 --where", "big > 1").listening();

    Run.on(stage, "publish @.{city}")
        .input("{\"city\": \"Oslo\", \"big\": 0}\n" + data)
        .exits(0);

    assertThat(tail.ends(0).out()).contains("\"data\":" + data);
    assertThat(tail.each("/specversion")).containsExactly("1.0");
    assertThat(tail.each("/source")).containsExactly("tidings-cli");
    assertThat(tail.each("/type")).containsExactly("tidings.json");
    assertThat(tail.each("/topic")).containsExactly(stage.channel() + "." + Topic.word("Tromsø"));
  }

  @OnBothBrokers
  void aMessageCannotSteerTheTerminal(Stage stage) throws Exception {
    String text = "\u001b[2Jone\r\ntwo\u009b";
    Run human = Run.on(stage, "tail @.# --count 1").listening();
    Run json = Run.on(stage, "tail @.# --count 1 --json").listening();

    stage
        .foreigner()
        .send(
            stage.channel(), stage.channel() + ".x", Foreigner.Raw.of(Map.of("note", text), text));

    assertThat(human.ends(0).lines())
        .singleElement()
        .asString()
        .contains("\\u001B[2Jone")
        .doesNotContainPattern("\\p{Cc}");
    assertThat(json.ends(0).each("/data")).containsExactly(text);
  }

  @OnBothBrokers
  void aGroupLosesExactlyWhatWasPrinted(Stage stage) {
    fill(stage, 200);
    List<String> printed = new ArrayList<>();

    for (int count : List.of(1, 12, 12, 12, 12, 12, 12, 12, 12, 12, 91)) {
      List<String> some =
          Run.on(stage, "tail @.# --group g --json --count " + count).exits(0).each("/data");
      assertThat(some).hasSize(count);
      printed.addAll(some);
    }

    assertThat(printed).containsExactlyInAnyOrderElementsOf(numbers(0, 200));
    assertThat(Run.on(stage, "tail @.# --group g --idle 300ms").exits(0).out()).isEmpty();
  }

  @OnBothBrokers
  void whatCouldNotBePrintedStaysInTheGroup(Stage stage) {
    fill(stage, 50);

    // With no retries, failing the message would make it a dead letter.
    Run cut = Run.on(stage, "tail @.# --group g --json --set retry.delays=none")
        .closingOutputAfter(20)
        .exits(1);

    assertThat(cut.err()).contains("Broken pipe", "Consumed 20 messages.");
    assertThat(cut.each("/data")).isEqualTo(numbers(0, 20));
    assertThat(Run.on(stage, "tail @.# --group g --json --count 30").exits(0).each("/data"))
        .containsExactlyInAnyOrderElementsOf(numbers(20, 50));
  }

  @OnBothBrokers
  void runningOutOfTimeIsANoOnlyWithACount(Stage stage) {
    Run.on(stage, "tail @.# --timeout 50ms").exits(0);

    assertThat(Run.on(stage, "tail @.# --timeout 50ms --count 2").exits(1).err())
        .contains("0 of 2");
  }

  @OnBothBrokers
  void aMistypedFieldIsRefusedBeforeAnythingIsConsumed(Stage stage) {
    fill(stage, 3);
    String contracts = " --contracts src/test/resources/contracts --timeout 50ms --where";

    assertThat(Run.on(stage, "tail @.# --group g" + contracts, "temperatur > 1")
            .exits(2)
            .err())
        .contains("did you mean 'temperature'?");
    assertThat(
            Run.on(stage, "tail interop.#" + contracts, "nothing > 1").exits(2).err())
        .contains("has no field 'nothing'");
    Run.on(stage, "tail @.#" + contracts, "nothing > 1 OR temperature > 1 OR name = 'a'")
        .exits(0);

    assertThat(Run.on(stage, "groups status g --channel @ --json").exits(0).each("/backlog"))
        .containsExactly("3");
  }
}
