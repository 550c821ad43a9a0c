package dev.tidings.tck.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.DoNotRetryException;
import dev.tidings.Health;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Downstream;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.io.IOException;
import java.util.List;

/** Runs of failures that are not taken for an outage, and are parked as usual. */
class NoOutageTest {
  private static void assertParks(
      Stage stage,
      Tidings bus,
      List<String> texts,
      int parked,
      int attempts,
      Topic.Handler<String> handler) {
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", handler);

    topic.publishAll(texts);

    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(parked));
    assertThat(bus.health().subscriptions())
        .map(Health.Part::state)
        .containsExactly(Health.State.UP);
    assertThat(Letters.of(bus.group("g", stage.channel()).deadLetters()))
        .hasSize(parked)
        .map(DeadLetter::attempts)
        .containsOnly(attempts);
  }

  @Scenario
  void ninetyNineFailures(Stage stage) {
    assertParks(stage, stage.bus(), numbers(99), 99, 3, new Downstream()::call);
  }

  @Scenario
  void anyNumberWithOutagesSwitchedOff(Stage stage) {
    assertParks(
        stage, stage.bus("groups.g.outage=off"), numbers(200), 200, 3, new Downstream()::call);
  }

  @Scenario
  void failuresWithASuccessBetweenThem(Stage stage) {
    assertParks(stage, stage.bus(), numbers(199), 198, 3, text -> {
      if (!text.equals("99")) {
        throw new IOException(text);
      }
    });
  }

  @Scenario
  void failuresThatAreNeverRetried(Stage stage) {
    assertParks(stage, stage.bus(), numbers(200), 200, 1, text -> {
      throw new DoNotRetryException(text);
    });
  }
}
