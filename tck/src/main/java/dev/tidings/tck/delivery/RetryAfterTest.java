package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.GroupQueue;
import dev.tidings.RetryAfterException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A handler chooses its next delay. */
class RetryAfterTest {
  private static final Duration DELAY = Duration.ofMillis(400);

  private final List<Long> times = new CopyOnWriteArrayList<>();

  private void askForDelay(String text) {
    times.add(System.nanoTime());
    throw new RetryAfterException(DELAY, new IOException("too many requests"));
  }

  private void assertWaitedTwiceAndWasParked(GroupQueue queue) {
    assertThat(Inbox.deadLetters(queue, 1)).singleElement().satisfies(letter -> {
      assertThat(letter.attempts()).isEqualTo(3);
      assertThat(letter.stackTrace()).contains("too many requests");
    });
    assertThat(times).hasSize(3);
    assertThat(Duration.ofNanos(times.get(1) - times.get(0)))
        .isGreaterThanOrEqualTo(DELAY.minusMillis(1));
    assertThat(Duration.ofNanos(times.get(2) - times.get(1)))
        .isGreaterThanOrEqualTo(DELAY.minusMillis(1));
  }

  @Scenario
  void itReplacesALongerOrAShorterDelayAndTheAttemptCounts(Stage stage) {
    Tidings bus = stage.bus("retry.delays=20m,10ms");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    topic.subscribe("g", this::askForDelay);

    topic.publish("throttled");

    assertWaitedTwiceAndWasParked(bus.group("g", stage.channel()));
  }

  @Subscriber(group = "g", ordered = true)
  record InOrder(Consumer<String> handler) {
    @Subscribe(topic = "retry-after")
    void on(String text) {
      handler.accept(text);
    }
  }

  @Scenario
  void soItDoesInAnOrderedGroup(Stage stage) {
    Tidings bus = stage.bus("retry.delays=20m,10ms");
    bus.subscribe(new InOrder(this::askForDelay));

    bus.topic("retry-after", String.class).publish("throttled");

    assertWaitedTwiceAndWasParked(bus.group("g", "retry-after"));
  }

  /** A connection to RabbitMQ has 2,047 channels, so a sender for each delay would run out. */
  @Scenario
  void thousandsOfDifferentDelaysNeedNothingEach(Stage stage) {
    Tidings bus = stage.bus("groups.g.outage=off", "retry.delays=1h");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
    Subscription subscription = topic.subscribeWithDelivery("g", (text, delivery) -> {
      if (delivery.attempt() == 1) {
        throw new RetryAfterException(Duration.ofMillis(1 + Integer.parseInt(text)));
      }
      inbox.handle(text, delivery);
    });

    topic.publishAll(numbers(2200));

    inbox.await(numbers(2200));
    eventually(() -> assertThat(subscription.counts())
        .isEqualTo(new Subscription.Counts(2200, 0, 2200, 2200, 0)));
  }

  @Scenario
  void delayOfOverADayWaitsAtTheBroker(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", text -> {
      if (!text.equals("next")) {
        throw new RetryAfterException(Duration.ofSeconds(Long.parseLong(text)));
      }
    });

    topic.publishAll(List.of("90000", Long.toString(Long.MAX_VALUE), "next"));

    eventually(
        () -> assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(1, 0, 2, 2, 0)));
    subscription.close();
    GroupQueue queue = bus.group("g", stage.channel());
    eventually(() -> assertThat(queue.status().orElseThrow().backlog()).isEqualTo(2));
    TextInbox successor = new TextInbox();
    topic.subscribeWithDelivery("g", successor);
    topic.publish("last");
    successor.await("last");
    assertThat(successor.texts()).containsExactly("last");
  }
}
