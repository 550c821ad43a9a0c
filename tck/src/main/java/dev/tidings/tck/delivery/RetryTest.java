package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.Delivery;
import dev.tidings.GroupQueue;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Retry;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

class RetryTest {
  @Scenario
  void failedMessageReturnsToThatGroupAloneAfterEachDelay(Stage stage) {
    Topic<String> topic =
        stage.bus("retry.delays=200ms,600ms").topic(stage.channel(), String.class);
    TextInbox failing = new TextInbox();
    TextInbox other = new TextInbox();
    TextInbox listener = new TextInbox();
    List<Long> times = new CopyOnWriteArrayList<>();
    Subscription subscription = topic.subscribeWithDelivery("failing", (text, delivery) -> {
      times.add(System.nanoTime());
      failing.handle(text, delivery);
      if (text.equals("hard") && delivery.attempt() < 3) {
        throw new IOException("not yet");
      }
    });
    topic.subscribeWithDelivery("other", other);
    topic.listenWithDelivery(listener);

    Receipt receipt = topic.publish("hard", PublishOptions.header("tenant", "acme"));

    eventually(
        () -> assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(1, 0, 2, 2, 0)));
    assertThat(failing.deliveries())
        .extracting(Delivery::attempt, Delivery::id, Delivery::topic, Delivery::headers)
        .containsExactly(
            tuple(1, receipt.id(), stage.channel(), Map.of("tenant", "acme")),
            tuple(2, receipt.id(), stage.channel(), Map.of("tenant", "acme")),
            tuple(3, receipt.id(), stage.channel(), Map.of("tenant", "acme")));
    assertThat(Duration.ofNanos(times.get(1) - times.get(0)).toMillis())
        .isGreaterThanOrEqualTo(200);
    assertThat(Duration.ofNanos(times.get(2) - times.get(1)).toMillis())
        .isGreaterThanOrEqualTo(600);
    topic.publish("last");
    for (TextInbox bystander : List.of(other, listener)) {
      bystander.await("last");
      assertThat(bystander.texts()).containsExactly("hard", "last");
    }
  }

  @Subscriber(group = "g")
  @Retry(delays = "1h")
  static class Patient {
    final TextInbox recovered = new TextInbox();

    @Subscribe(topic = "retry-waiting.slow")
    void slow(String text) throws IOException {
      throw new IOException(text);
    }

    @Subscribe(topic = "retry-waiting.quick")
    @Retry(delays = "20ms")
    CompletionStage<Void> quick(String text, Delivery delivery) {
      return CompletableFuture.runAsync(() -> {
        if (delivery.attempt() == 1) {
          throw new IllegalStateException(text);
        }
        recovered.handle(text, delivery);
      });
    }
  }

  @Scenario
  void longRetriesWaitAtTheBrokerAndHoldUpNothing(Stage stage) {
    Tidings bus = stage.bus();
    Patient patient = new Patient();
    Subscription subscription = bus.subscribe(patient);

    bus.topic("retry-waiting.slow", String.class).publishAll(numbers(50));
    bus.topic("retry-waiting.quick", String.class).publish("behind them");

    patient.recovered.await("behind them");
    subscription.close();
    assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(1, 0, 51, 51, 0));
    GroupQueue queue = bus.group("g", "retry-waiting");
    eventually(() -> assertThat(queue.status().orElseThrow().backlog()).isEqualTo(50));
  }

  @Subscriber(group = "g")
  static final class Choosy {
    @Subscribe(topic = "retry-never")
    @Retry(
        delays = {"10ms", "10ms", "10ms"},
        never = IllegalArgumentException.class)
    void on(String text) throws IOException {
      switch (text) {
        case "subclass" -> throw new NumberFormatException();
        case "cause" -> throw new IOException(new IllegalArgumentException());
        default -> throw new IOException();
      }
    }
  }

  @Scenario
  void annotationSetsTheDelaysAndWhatIsNeverRetried(Stage stage) {
    Tidings bus = stage.bus("retry.delays=1h");
    Subscription subscription = bus.subscribe(new Choosy());

    bus.topic("retry-never", String.class).publishAll(List.of("subclass", "cause", "other"));

    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(3));
    assertThat(Letters.of(bus.group("g", "retry-never").deadLetters()))
        .extracting(Letters::text, DeadLetter::attempts)
        .containsExactlyInAnyOrder(tuple("subclass", 1), tuple("cause", 1), tuple("other", 4));
  }

  @Subscriber(group = "g")
  static final class Pair {
    final AtomicInteger steady = new AtomicInteger();
    final AtomicInteger shaky = new AtomicInteger();
    private final int failures;

    Pair(int failures) {
      this.failures = failures;
    }

    @Subscribe(topic = "retry-pair.#")
    void steady(String text) {
      steady.incrementAndGet();
    }

    @Subscribe(topic = "retry-pair.*")
    void shaky(String text) throws IOException {
      if (shaky.incrementAndGet() <= failures) {
        throw new IOException(text);
      }
    }
  }

  @Scenario
  void retriesAndRedrivesRunOnlyTheHandlerThatFailed(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic("retry-pair.x", String.class);

    Pair recovering = new Pair(2);
    try (Subscription subscription = bus.subscribe(recovering)) {
      topic.publish("fails twice");
      eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(2));
    }
    assertThat(recovering.shaky).hasValue(3);
    assertThat(recovering.steady).hasValue(1);

    Pair parking = new Pair(3);
    try (Subscription subscription = bus.subscribe(parking)) {
      topic.publish("fails until it is redriven");
      eventually(() -> assertThat(subscription.counts().deadLettered()).isOne());
      assertThat(bus.group("g", "retry-pair").deadLetters().redrive()).isOne();
      eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(2));
    }
    assertThat(parking.shaky).hasValue(4);
    assertThat(parking.steady).hasValue(1);
  }

  @Subscriber(group = "g", ordered = true)
  record Trio(List<Long> retries) {
    @Subscribe(topic = "retry-trio.x")
    void first(String text, Delivery delivery) throws IOException {
      failOnce(delivery);
    }

    @Subscribe(topic = "retry-trio.*")
    void second(String text, Delivery delivery) throws IOException {
      failOnce(delivery);
    }

    @Subscribe(topic = "retry-trio.#")
    void third(String text, Delivery delivery) throws IOException {
      failOnce(delivery);
    }

    private void failOnce(Delivery delivery) throws IOException {
      if (delivery.attempt() == 1) {
        throw new IOException("once");
      }
      retries.add(System.nanoTime());
    }
  }

  /** One after another, their waits could outlast the time that a broker allows a delivery. */
  @Scenario
  void handlersOfAnOrderedGroupWaitForTheirRetriesSideBySide(Stage stage) {
    Tidings bus = stage.bus("retry.delays=3s");
    List<Long> retries = new CopyOnWriteArrayList<>();
    bus.subscribe(new Trio(retries));

    bus.topic("retry-trio.x", String.class).publish("fails in each");

    eventually(() -> assertThat(retries).hasSize(3));
    assertThat(Duration.ofNanos(retries.get(2) - retries.get(0)))
        .as("from the first retry to the third, which would be two delays")
        .isLessThan(Duration.ofSeconds(5));
  }
}
