package dev.tidings.tck.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.History;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

class RetentionTest extends HistoryScenarios {
  private static List<String> kept(Tidings bus, String channel) {
    List<String> texts = new ArrayList<>();
    bus.replay(channel + ".#").forEach(String.class, (text, delivery) -> texts.add(text.strip()));
    return texts;
  }

  @Scenario
  void theFirstDeclarationFixesItAndAServiceThatDisagreesTrimsNothing(Stage stage) {
    String channel = stage.channel();
    String witness = channel + "-witness";
    Tidings first = stage.bus("channels." + channel + ".history=7d");
    first.topic(channel, String.class).publish("kept");
    Tidings hasty =
        stage.bus("channels." + channel + ".history=1s", "channels." + witness + ".history=1s");
    hasty.topic(channel, String.class).publish("kept too");

    // Once the same service has trimmed a channel of its own, it has had its chance at this one.
    Topic<String> filler = hasty.topic(witness, String.class);
    filler.publish("first");
    Stage.patiently().pollInterval(Duration.ofMillis(500)).until(() -> {
      filler.publishAll(Collections.nCopies(3, " ".repeat(1 << 20)));
      return !kept(hasty, witness).contains("first");
    });

    assertThat(hasty.history(channel).retention().orElseThrow().period())
        .isEqualTo(Duration.ofDays(7));
    assertThat(kept(first, channel)).containsExactly("kept", "kept too");
    hasty.history(witness).delete();
  }

  @Scenario
  void changingItUnderLoadLosesAndRepeatsNothing(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    History history = bus.history(channel);
    assertThat(history.retention()).isEmpty();
    history.keep(Duration.ofHours(1));
    Topic<String> topic = stage.bus().topic(channel, String.class);
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<List<String>> sent = CompletableFuture.supplyAsync(
        () -> {
          List<String> texts = new ArrayList<>();
          while (texts.size() < 50 || (!stop.get() && texts.size() < 50_000)) {
            topic.publish("m" + texts.size());
            texts.add("m" + texts.size());
          }
          return texts;
        },
        task -> new Thread(task).start());

    for (int hours = 2; hours <= 4; hours++) {
      history.keep(Duration.ofHours(hours));
    }
    stop.set(true);

    List<String> expected = sent.join();
    assertThat(kept(bus, channel)).isEqualTo(expected);
    assertThat(history.retention().orElseThrow().period()).isEqualTo(Duration.ofHours(4));
  }

  @Scenario
  void trimmingDuringAReplayRepeatsNothing(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    bus.history(channel).keep(Duration.ofHours(1));
    Topic<String> topic = bus.topic(channel, String.class);
    String padding = " ".repeat(20_000);
    topic.publishAll(IntStream.range(0, 600).mapToObj(n -> n + padding).toList());
    Instant split = Instant.now();
    Stage.patiently().until(() -> Instant.now().isAfter(split.plusSeconds(2)));
    topic.publishAll(IntStream.range(600, 2000).mapToObj(n -> n + padding).toList());
    List<Integer> numbers = new ArrayList<>();

    bus.replay(channel).forEach(String.class, (text, delivery) -> {
      numbers.add(Integer.valueOf(text.strip()));
      if (numbers.size() == 1200) {
        bus.history(channel)
            .keep(Duration.ofSeconds(Duration.between(split, Instant.now()).toSeconds()));
      }
    });

    assertThat(numbers).isEqualTo(IntStream.range(0, 2000).boxed().toList());
    bus.history(channel).delete();
  }

  @Scenario
  void shorteningItDropsTheOldAndDeletingItDropsAll(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus("channels." + channel + ".history=7d");
    bus.topic(channel, String.class).publish("old");

    stage.bus().history(channel).keep(Duration.ofSeconds(1));

    Stage.patiently().pollInterval(Duration.ofMillis(300)).until(() -> {
      bus.history(channel).keep(Duration.ofSeconds(1));
      return kept(bus, channel).isEmpty();
    });
    bus.history(channel).delete();
    assertThat(bus.history(channel).retention()).isEmpty();
    bus.history(channel).keep(Duration.ofDays(1));
    bus.topic(channel, String.class).publish("new");
    assertThat(kept(bus, channel)).containsExactly("new");
  }

  @Scenario
  void itBelongsToOneAddressAndOneNamespace(Stage stage) {
    String channel = stage.channel();
    Tidings production = stage.bus("channels." + channel + ".address=prod." + channel);
    production.history(channel).keep(Duration.ofHours(1));
    Tidings apart = stage.bus("namespace=staging");
    apart.history(channel).keep(Duration.ofHours(2));
    production.topic(channel, String.class).publish("real");
    apart.topic(channel, String.class).publish("staged");

    assertThatThrownBy(() -> stage.bus().history(channel).keep(Duration.ofSeconds(1)))
        .hasMessageContaining("belongs to another address");

    assertThat(production.history(channel).retention().orElseThrow().period())
        .isEqualTo(Duration.ofHours(1));
    assertThat(kept(production, channel)).containsExactly("real");
    assertThat(kept(apart, channel)).containsExactly("staged");
  }
}
