package dev.tidings.conformance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.PublishOptions;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.util.List;
import java.util.stream.Stream;

class DeadLettersTest {
  /** Parks three messages: a and b of one exception, and c of another. */
  private static void park(Stage stage) {
    try (Tidings bus = stage.builder("retry.delays=none").connect()) {
      Topic<String> topic = bus.topic(stage.channel() + ".x", String.class);
      Subscription failing = topic.subscribe("g", text -> {
        throw text.equals("text c")
            ? new ArithmeticException("odd")
            : new IllegalStateException("no \u001b[31m");
      });
      Stream.of("a", "b", "c")
          .forEach(id -> topic.publish("text " + id, PublishOptions.id(id).withHeader("k", "v")));
      Stage.eventually(() -> assertThat(failing.counts().deadLettered()).isEqualTo(3));
    }
  }

  private static Run letters(Stage stage, String command) {
    return Run.on(stage, "dead-letters " + command.replaceFirst("^\\w+", "$0 g --channel @"));
  }

  private static List<String> ids(Stage stage, String selection) {
    return letters(stage, "list --ids --json " + selection).exits(0).each("/id");
  }

  @OnBothBrokers
  void lookingChangesNothing(Stage stage) {
    park(stage);

    Run tally = letters(stage, "list --json").exits(0);
    assertThat(tally.each("/count")).containsExactly("2", "1");
    assertThat(tally.each("/cause"))
        .containsExactly("java.lang.IllegalStateException", "java.lang.ArithmeticException");
    assertThat(letters(stage, "show b").exits(0).out())
        .contains("text b", "k=v", "DeadLettersTest", "no \\u001B[31m");
    assertThat(letters(stage, "show --json --cause IllegalStateException")
            .exits(0)
            .each("/event/data"))
        .containsExactly("text a");
    letters(stage, "show --id z").exits(1);
    assertThat(letters(stage, "discard --dry-run").exits(0).out())
        .contains("3 dead letters would be discarded");
    assertThat(ids(stage, "--to 1h")).isEmpty();
    assertThat(ids(stage, "--contract cli.other")).isEmpty();
    assertThat(ids(stage, "--from 1h --contract tidings.text"))
        .containsExactlyInAnyOrder("a", "b", "c");
  }

  @OnBothBrokers
  void onlyTheSelectionIsRedrivenOrDiscarded(Stage stage) {
    park(stage);

    assertThat(letters(stage, "discard --id a --json").exits(0).each("/count"))
        .containsExactly("1");
    letters(stage, "redrive --id a").exits(1);
    letters(stage, "redrive --cause ArithmeticException").exits(0);

    assertThat(ids(stage, "")).containsExactly("b");
    assertThat(letters(stage, "redrive --all --rate 100").exits(0).out())
        .contains("1 dead letter redriven");
    assertThat(Run.on(stage, "tail @.x --group g --count 2 --json").exits(0).each("/id"))
        .containsExactly("c", "b");
    assertThat(ids(stage, "")).isEmpty();
  }
}
