package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;

class GroupsTest {
  private static Run status(Stage stage) {
    return Run.on(stage, "groups status g --channel @ --json");
  }

  @OnBothBrokers
  void aGroupCollectsItsPatternsUntilTheyAreForgotten(Stage stage) {
    Run.on(stage, "groups create g --topic @.a --topic @.b").exits(0);
    Run.on(stage, "groups forget g --topic @.b").exits(0);

    Run.on(stage, "publish @.{to}").input("{\"to\": \"b\"} {\"to\": \"a\"}").exits(0);

    Run tail = Run.on(stage, "tail @.a --group g --count 1 --json").exits(0);
    assertThat(tail.each("/data/to")).containsExactly("a");
    assertThat(tail.err()).doesNotContain("retry");
    assertThat(status(stage).exits(0).each("/backlog")).containsExactly("0");
  }

  @OnBothBrokers
  void printingGivesTheDefinitionsAloneAndCreatesNothing(Stage stage) {
    String channel = stage.channel();

    assertThat(Run.on(stage, "groups create g --topic @.a --topic @.b --ordered --print")
            .exits(0)
            .out())
        .isEqualToNormalizingNewlines(
            stage.bus().group("g", channel).definitions(true, channel + ".a", channel + ".b")
                + "\n");
    status(stage).exits(1);
  }

  @OnBothBrokers
  void aBacklogIsOnlyDeletedOnPurpose(Stage stage) {
    Run.on(stage, "groups create g --topic @.#").exits(0);
    Run.on(stage, "publish @.a").input("1 2 3").exits(0);

    assertThat(Run.on(stage, "groups delete g --channel @").exits(1).err()).contains("--discard");
    assertThat(status(stage).exits(0).each("/backlog")).containsExactly("3");

    Run.on(stage, "groups delete g --channel @ --discard").exits(0);
    assertThat(status(stage).exits(1).err()).contains("does not exist");
  }

  @OnBothBrokers
  void aMistypedPatternIsRefusedWithTheNearest(Stage stage) {
    Run.on(stage, "groups create g --topic @.placed --topic @.shipped").exits(0);

    assertThat(Run.on(stage, "groups forget g --topic @.palced").exits(1).err())
        .contains("did you mean '" + stage.channel() + ".placed'?");
  }

  @OnBothBrokers
  void aNamespaceIsASettingLikeAnyOther(Stage stage) {
    Run.on(stage, "groups create g --topic @.# --set namespace=blue").exits(0);
    Run.on(stage, "publish @.a --set namespace=blue").input("1 2").exits(0);
    Run.on(stage, "publish @.a").input("3").exits(0);

    status(stage).exits(1);
    assertThat(Run.on(stage, "groups status g --channel @ --json --set namespace=blue")
            .exits(0)
            .each("/backlog"))
        .containsExactly("2");
    assertThat(Run.on(stage, "groups create g --topic @.# --ordered --print --set namespace=blue")
            .exits(0)
            .out())
        .contains("\"blue." + stage.channel() + "\"")
        .doesNotContain("\"tidings.");
  }
}
