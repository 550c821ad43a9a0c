package dev.tidings.tck.history;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Contract;
import dev.tidings.Receipt;
import dev.tidings.Replay;
import dev.tidings.SetupException;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Reading;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

class ReplayTest extends HistoryScenarios {
  @Contract(name = "history.alarm", version = "1.0")
  record Alarm(String text) {}

  private static Tidings keeping(Stage stage) {
    return stage.bus("channels." + stage.channel() + ".history=7d");
  }

  private static List<String> texts(Replay replay) {
    List<String> texts = new ArrayList<>();
    replay.forEach(String.class, (text, delivery) -> texts.add(text));
    return texts;
  }

  @Scenario
  void aTimeRangeComesExactlyAndInOrder(Stage stage) {
    Tidings bus = keeping(stage);
    Topic<String> topic = bus.topic(stage.channel() + ".x", String.class);
    bus.history(stage.channel()).keep(Duration.ofDays(7));
    List<String> sent = IntStream.range(0, 6000).mapToObj(Integer::toString).toList();
    List<Receipt> receipts = topic.publishAll(sent);
    Instant from = receipts.get(1000).time();
    Instant to = receipts.get(5000).time();
    List<Replay.Progress> reports = new ArrayList<>();
    List<String> ids = new ArrayList<>();

    Replay.Progress end = stage
        .bus()
        .replay(stage.channel() + ".#")
        .from(from)
        .to(to)
        .onProgress(reports::add)
        .forEach(String.class, (text, delivery) -> {
          assertThat(delivery.replay()).isTrue();
          ids.add(delivery.id());
        });

    assertThat(ids)
        .isEqualTo(receipts.stream()
            .filter(r -> !r.time().isBefore(from) && r.time().isBefore(to))
            .map(Receipt::id)
            .toList());
    assertThat(end.replayed()).isEqualTo(ids.size());
    assertThat(end.incompleteBefore()).isNull();
    assertThat(reports).hasSizeGreaterThan(2).last().isEqualTo(end);
    assertThat(texts(bus.replay(stage.channel() + ".#"))).isEqualTo(sent);
  }

  @Scenario
  void patternsContractsAndFiltersSelectAcrossChannelsMergedByTime(Stage stage) {
    String a = stage.channel();
    String b = a + "-b";
    Tidings bus = stage.bus("channels." + a + ".history=1h", "channels." + b + ".history=1h");
    for (int n = 0; n < 6; n++) {
      bus.topic((n % 2 == 0 ? a : b) + ".{sensor}", Reading.class).publish(new Reading("in", n));
    }
    bus.topic(a + ".{sensor}", Reading.class).publish(new Reading("out", 9));
    bus.topic(a + ".in", Alarm.class).publish(new Alarm("fire"));
    Replay inside = bus.replay(a + ".in", b + ".*");
    List<Integer> numbers = new ArrayList<>();

    inside.where("n > 0").forEach(Reading.class, (reading, delivery) -> numbers.add(reading.n()));

    assertThat(numbers).containsExactly(1, 2, 3, 4, 5);
    assertThat(texts(inside.contracts("history.alarm"))).containsExactly("{\"text\":\"fire\"}");
    assertThatThrownBy(
            () -> inside.where("m > 0").forEach(Reading.class, (reading, delivery) -> {}))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("no field 'm'");
  }

  @Scenario
  void aReplayReachesOneGroupAndNoCopyEverEntersTheHistory(Stage stage) {
    Tidings bus = keeping(stage);
    Topic<String> topic = bus.topic(stage.channel() + ".x", String.class);
    bus.topic(stage.channel() + ".unwanted", String.class).publish("other");
    Receipt old = topic.publish("old");
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    AtomicBoolean failing = new AtomicBoolean(true);
    Subscription chosen = topic.subscribeWithDelivery("chosen", (text, delivery) -> {
      if (failing.get()) {
        throw new IllegalStateException();
      }
      seen.add("chosen " + text + " " + delivery.id() + " " + delivery.replay());
    });
    topic.subscribe("other", text -> seen.add("other " + text));
    topic.listen(text -> seen.add("listener " + text));

    assertThat(bus.replay(stage.channel() + ".#").into("chosen").replayed()).isEqualTo(2);
    eventually(() -> assertThat(chosen.counts().deadLettered()).isEqualTo(1));
    failing.set(false);
    assertThat(bus.group("chosen", stage.channel()).deadLetters().redrive()).isEqualTo(1);
    Receipt live = topic.publish("live");

    eventually(() -> assertThat(seen)
        .containsExactlyInAnyOrder(
            "chosen old " + old.id() + " true",
            "chosen live " + live.id() + " false",
            "other live",
            "listener live"));
    assertThat(texts(bus.replay(stage.channel() + ".#"))).containsExactly("other", "old", "live");
  }

  @Scenario
  void aMissingHistoryAMissingGroupAndAnOrderedGroupAreRefused(Stage stage) {
    Tidings bus = keeping(stage);
    String channel = stage.channel();
    assertThatThrownBy(() -> texts(bus.replay(channel + "-none.#")))
        .hasMessageContaining("keeps no history");
    bus.topic(channel, String.class).publish("one");
    assertThatThrownBy(() -> bus.replay(channel).into("absent"))
        .hasMessageContaining("group absent on " + channel + " does not exist");
    bus.group("strict", channel).createOrdered(channel);

    assertThatThrownBy(() -> bus.replay(channel).into("strict")).hasMessageContaining("is ordered");
    assertThat(bus.replay(channel).intoOrdered("strict").replayed()).isEqualTo(1);
    assertThat(bus.group("strict", channel).status().orElseThrow().backlog()).isEqualTo(1);
  }
}
