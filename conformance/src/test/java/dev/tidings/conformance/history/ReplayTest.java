package dev.tidings.conformance.history;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Contract;
import dev.tidings.Receipt;
import dev.tidings.Replay;
import dev.tidings.SetupException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

class ReplayTest {
  @Contract(name = "history.alarm", version = "1.0")
  record Alarm(String text) {}

  @Subscriber(group = "untouched")
  static class Sums {
    int sum;

    @Subscribe(topic = "replayed.#")
    void on(Reading reading) {
      if (reading.n() < 0) {
        throw new IllegalStateException("negative");
      }
      sum += reading.n();
    }
  }

  private static Tidings keeping(Stage stage) {
    return stage.bus("channels." + stage.channel() + ".history=7d");
  }

  private static List<String> texts(Replay replay) {
    List<String> texts = new ArrayList<>();
    replay.forEach(String.class, (text, delivery) -> texts.add(text));
    return texts;
  }

  @OnBothBrokers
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

  @OnBothBrokers
  void itGoesByTheMessagesOwnTimeAndSaysWhenTheRangeStartsTooEarly(Stage stage) throws Exception {
    Tidings bus = keeping(stage);
    bus.topic(stage.channel(), String.class).publish("now");
    Foreigner foreigner = stage.foreigner();
    for (String day : List.of("01", "02", "03")) {
      Map<String, Object> headers = foreigner.event(stage.channel(), "tidings.text", null);
      headers.put(foreigner.prefix() + "time", "2026-03-" + day + "T12:00:00+01:00");
      foreigner.send(stage.channel(), stage.channel(), Raw.of(headers, day));
    }
    Replay march = bus.replay(stage.channel())
        .from(Instant.parse("2026-03-02T11:00:00Z"))
        .to(Instant.parse("2026-03-03T11:00:00Z"));

    assertThat(texts(march)).containsExactly("02");
    assertThat(march.forEach(String.class, (text, delivery) -> {}).incompleteBefore())
        .isEqualTo(bus.history(stage.channel()).retention().orElseThrow().completeFrom());
    assertThat(texts(bus.replay(stage.channel()).from(Instant.now().plus(Duration.ofDays(2)))))
        .isEmpty();
  }

  @OnBothBrokers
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

  @OnBothBrokers
  void annotatedHandlersRunLocallyAndAnUnreadableMessageIsCountedWhileAThrowStops(Stage stage)
      throws Exception {
    Tidings bus = stage.bus("channels.replayed.history=1h");
    Topic<Reading> readings = bus.topic("replayed.x", Reading.class);
    readings.publish(new Reading("a", 1));
    Foreigner foreigner = stage.foreigner();
    foreigner.send(
        "replayed",
        "replayed.x",
        Raw.of(foreigner.event("replayed.x", "history.reading", "1.0"), "{}"));
    readings.publish(new Reading("a", 2));
    Sums sums = new Sums();

    Replay.Progress end = bus.replay("replayed.#").run(sums);

    assertThat(List.of((long) sums.sum, end.replayed(), end.unreadable()))
        .containsExactly(3L, 2L, 1L);
    assertThat(bus.group("untouched", "replayed").status()).isEmpty();
    Receipt bad = readings.publish(new Reading("a", -1));
    assertThatThrownBy(() -> bus.replay("replayed.#").run(sums))
        .hasMessageContaining(bad.id())
        .hasRootCauseMessage("negative");
  }

  @OnBothBrokers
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

  @OnBothBrokers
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
