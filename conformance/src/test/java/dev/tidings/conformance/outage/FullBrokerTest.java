package dev.tidings.conformance.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.BaseStage.throughout;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.GroupQueue;
import dev.tidings.Health;
import dev.tidings.Health.State;
import dev.tidings.PublishException;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Downstream;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Brokers that have no room, or would have none if Tidings did not hold back. */
@Slow
class FullBrokerTest {
  static List<Health.Part> stalled(Tidings bus) {
    Health health = bus.health();
    assertThat(health.up()).as("%s", health).isTrue();
    return Stream.concat(health.connections().stream(), health.subscriptions().stream())
        .filter(part -> part.state() == State.STALLED)
        .toList();
  }

  static void publishUntilItFails(Topic<String> topic) {
    assertThatThrownBy(() -> numbers(1000).forEach(n -> topic.publish("x".repeat(10_000))))
        .isInstanceOf(PublishException.class);
  }

  /** Has the group "g" work off "hard", which fails once, and the ten messages behind it. */
  private static void assertRetriesInPlace(Topic<String> topic) {
    TextInbox inbox = new TextInbox();
    Subscription subscription = topic.subscribeWithDelivery("g", (text, delivery) -> {
      if (text.startsWith("hard") && delivery.attempt() == 1) {
        throw new IOException("once");
      }
      inbox.handle(text.strip(), delivery);
    });

    inbox.await(numbers(10));
    inbox.await("hard");
    assertThat(subscription.counts().deadLettered()).isZero();
  }

  private static void publishHardAndTenMore(Topic<String> topic) {
    // More than the credit that an Artemis producer starts with.
    topic.publish("hard" + " ".repeat(90_000));
    topic.publishAll(numbers(10));
  }

  /** Artemis keeps every scheduled message in its heap. */
  @Test
  void artemisOutlivesAFailingBacklogThatIsLargerThanItsHeap() {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      TestBroker broker = stage.ownBroker(Options.defaults().withHeapMegabytes(128));
      Tidings bus = stage.bus("retry.delays=30s,30s", "publish.timeout=2m");
      Topic<String> topic = bus.topic(stage.channel(), String.class);
      GroupQueue queue = bus.group("g", stage.channel());
      queue.create(stage.channel());
      int count = 2500;
      numbers(count).stream()
          .map(text -> topic.publishAsync(text + " ".repeat(60_000)))
          .toList()
          .forEach(CompletableFuture::join);
      Downstream downstream = new Downstream();

      topic.subscribe("g", text -> downstream.call(text.strip()));

      patiently().until(() -> downstream.failures() >= 100);
      throughout(
          Duration.ofSeconds(25),
          () -> assertThat(broker.isRunning()).as("the broker runs").isTrue());
      downstream.recover();
      patiently()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(() -> assertThat(downstream.handled().size()).isEqualTo(count));
      assertThat(downstream.handled()).doesNotHaveDuplicates();
      assertThat(queue.deadLetters().count()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"full-block", "full-fail"})
  void groupOnAFullArtemisAddressRetriesInPlaceAndGoesOn(String policy) {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      String channel = policy + "-" + stage.channel();
      Tidings bus = stage.bus();
      Topic<String> topic = bus.topic(channel + ".work", String.class);
      bus.group("g", channel).create(channel + ".work");
      // It keeps the address full, however much the other group handles.
      bus.group("offline", channel).create(channel + ".#");
      publishHardAndTenMore(topic);
      publishUntilItFails(stage.bus("publish.timeout=5s").topic(channel + ".filler", String.class));

      assertRetriesInPlace(topic);
    }
  }

  @OnBothBrokers
  void blockedBrokerShowsAsStalledWhileGroupsRetryInPlace(Stage stage) {
    TestBroker broker = stage.ownBroker(Options.defaults());
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    bus.group("g", stage.channel()).create(stage.channel());
    publishHardAndTenMore(topic);
    Tidings publisher = stage.bus("publish.timeout=15s");
    Topic<String> held = publisher.topic(stage.channel() + "-held", String.class);
    held.publish("before");

    broker.block();
    // More than the megabyte of credit that an Artemis producer may have in hand.
    numbers(150).forEach(n -> {
      var unused = held.publishAsync("x".repeat(10_000));
    });

    eventually(() -> assertThat(stalled(publisher))
        .singleElement()
        .satisfies(part -> assertThat(part.detail()).contains("block")));
    assertRetriesInPlace(topic);
    broker.unblock();
    patiently().ignoreExceptions().until(() -> held.publish("again"), Objects::nonNull);
    eventually(() -> assertThat(stalled(publisher)).isEmpty());
  }
}
