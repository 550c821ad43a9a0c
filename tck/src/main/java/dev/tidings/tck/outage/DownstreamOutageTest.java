package dev.tidings.tck.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.BaseStage.throughout;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Health;
import dev.tidings.Health.State;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Downstream;
import dev.tidings.tck.support.Ledger;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.Step;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A handler fails on every message, because what it depends on is away. */
@Slow
class DownstreamOutageTest {
  /** One retry, late enough that even a busy machine has recognised the outage by then. */
  private static final String ONE_RETRY = "retry.delays=30s";

  private final Downstream downstream = new Downstream();

  private static void awaitState(Tidings bus, State state) {
    eventually(() ->
        assertThat(bus.health().subscriptions()).map(Health.Part::state).containsExactly(state));
    assertThat(bus.health().up()).isTrue();
  }

  private static void assertNoneParked(Subscription subscription) {
    assertThat(subscription.counts().deadLettered()).as("dead letters").isZero();
  }

  @Scenario
  void steadyFlowWaitsInTheQueueAndFullSpeedReturns(Stage stage) throws Exception {
    Tidings bus = stage.bus(ONE_RETRY);
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", downstream::call);
    List<String> texts = numbers(3500);

    for (int sent = 0; sent < texts.size(); sent += 100) {
      topic.publishAll(texts.subList(sent, sent + 100));
      throughout(Duration.ofSeconds(1), () -> assertNoneParked(subscription));
    }

    awaitState(bus, State.STALLED);
    assertThat(bus.health().subscriptions().get(0).detail()).contains("failed");
    downstream.recover();
    // At the pace of an outage, this would take five minutes.
    downstream.awaitOnceEach(texts);
    awaitState(bus, State.UP);
    assertNoneParked(subscription);
  }

  @Scenario
  void itsEndIsSeenWhenNothingButRetriesIsLeft(Stage stage) {
    Tidings bus = stage.bus("retry.delays=1s,5s,5s,5s,5s,5s,5s,5s");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", downstream::call);
    List<String> texts = numbers(320);
    topic.publishAll(texts);
    eventually(() -> assertThat(downstream.failedTexts()).isEqualTo(texts.size()));

    downstream.recover();

    downstream.awaitOnceEach(texts);
    assertNoneParked(subscription);
  }

  @Scenario
  void itTriesTenFreshMessagesASecond(Stage stage) {
    Tidings bus = stage.bus("retry.delays=1h", "groups.g.concurrency=4");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    bus.group("g", stage.channel()).create(stage.channel());
    topic.publishAll(numbers(1000));
    long start = System.nanoTime();

    topic.subscribe("g", downstream::call);

    patiently().until(() -> downstream.failures() >= 220);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(10));
  }

  @Scenario
  void noMessageIsParkedForHavingUsedUpItsRetries(Stage stage) {
    Tidings bus = stage.bus(ONE_RETRY);
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    bus.group("g", stage.channel()).create(stage.channel());
    topic.publishAll(numbers(110));

    Subscription subscription = topic.subscribe("g", downstream::call);

    patiently().until(() -> downstream.failures() >= 110);
    patiently().until(() -> downstream.failures() >= downstream.failedTexts() + 2);
    throughout(Duration.ofSeconds(3), () -> assertNoneParked(subscription));
    downstream.recover();
    downstream.awaitOnceEach(numbers(110));
    assertNoneParked(subscription);
  }

  @Scenario
  void whatWaitsForARetryIsBoundedInBytes(Stage stage) {
    Tidings bus = stage.bus("retry.delays=1h", "publish.timeout=2m");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    bus.group("g", stage.channel()).create(stage.channel());
    // 32 MB are about 130 of these.
    numbers(200).forEach(text -> topic.publish(text + " ".repeat(250_000)));

    topic.subscribe("g", text -> downstream.call(text.strip()));

    patiently().until(() -> downstream.failures() >= 120);
    throughout(Duration.ofSeconds(25), () -> assertThat(downstream.failures()).isLessThan(145));
    int before = downstream.failures();
    patiently().until(() -> downstream.failures() > before);
  }

  @Scenario
  void healthyMessagesBehindAThousandBadOnesGetTheirTurnAndTheBadOnesAreParked(Stage stage) {
    Tidings bus = stage.bus(ONE_RETRY);
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    bus.group("g", stage.channel()).create(stage.channel());
    topic.publishAll(Collections.nCopies(1000, "bad"));
    topic.publishAll(numbers(50));
    TextInbox healthy = new TextInbox();

    Subscription subscription = topic.subscribeWithDelivery("g", (text, delivery) -> {
      if (text.equals("bad")) {
        throw new IOException("always");
      }
      healthy.handle(text, delivery);
    });

    // The promise is two minutes.
    patiently().atMost(Duration.ofSeconds(150)).until(() -> healthy.texts().size() >= 50);
    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(1000));
    assertThat(healthy.texts()).containsExactlyInAnyOrderElementsOf(numbers(50));
  }

  @Subscriber(group = "g", ordered = true)
  record InOrder(Downstream downstream) {
    @Subscribe(topic = "outage-ordered")
    void on(Step step) throws IOException {
      downstream.call(step.key() + " " + step.number());
    }
  }

  @Scenario
  void orderedGroupCountsEveryAttemptParksNothingAndKeepsItsOrder(Stage stage) {
    // The 20 keys fail 100 times in five of their seven attempts.
    Tidings bus = stage.bus("retry.delays=50ms,50ms,50ms,50ms,3s,3s");
    bus.group("g", "outage-ordered").createOrdered("outage-ordered");
    bus.topic("outage-ordered", Step.class).publishAll(Ledger.steps());

    Subscription subscription = bus.subscribe(new InOrder(downstream));

    awaitState(bus, State.STALLED);
    throughout(Duration.ofSeconds(25), () -> assertNoneParked(subscription));
    downstream.recover();
    downstream.awaitOnceEach(
        Ledger.steps().stream().map(step -> step.key() + " " + step.number()).toList());
    for (int key = 0; key < Ledger.KEYS; key++) {
      String prefix = "k" + key + " ";
      assertThat(downstream.handled().stream().filter(text -> text.startsWith(prefix)))
          .isEqualTo(Ledger.STEPS.stream().map(number -> prefix + number).toList());
    }
    awaitState(bus, State.UP);
    assertNoneParked(subscription);
  }

  @Scenario
  void skippedMessageIsNoSuccess(Stage stage) {
    Tidings bus = stage.bus("retry.delays=1h");
    Topic<Step> topic = bus.topic(stage.channel(), Step.class);
    Subscription subscription =
        topic.where("key = 'wanted'").subscribe("g", step -> downstream.call(step.key()));

    topic.publishAll(IntStream.range(0, 220)
        .mapToObj(n -> new Step(n % 2 == 0 ? "wanted" : "other", n))
        .toList());

    awaitState(bus, State.STALLED);
    assertThat(subscription.counts().skipped()).isGreaterThanOrEqualTo(99);
  }

  @Subscriber(group = "g")
  record Pair(Downstream downstream) {
    @Subscribe(topic = "outage-pair.*")
    void failing(String text) throws IOException {
      downstream.call(text);
    }

    @Subscribe(topic = "outage-pair.#")
    void steady(String text) {}
  }

  @Scenario
  void anotherHandlersSuccessDoesNotHideIt(Stage stage) {
    Tidings bus = stage.bus("retry.delays=1h");
    Subscription subscription = bus.subscribe(new Pair(downstream));

    bus.topic("outage-pair.x", String.class).publishAll(numbers(110));

    eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(110));
    awaitState(bus, State.STALLED);
  }
}
