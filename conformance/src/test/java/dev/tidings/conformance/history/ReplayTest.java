package dev.tidings.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Receipt;
import dev.tidings.Replay;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

class ReplayTest {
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
}
