package dev.tidings.conformance.pubsub;

import static dev.tidings.conformance.stage.Stage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.Delivery;
import dev.tidings.GroupQueue;
import dev.tidings.GroupQueue.Status;
import dev.tidings.PublishOptions;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What becomes of a group's message when it is not simply handled. */
class OutcomesTest {
  @Subscriber(group = "g")
  record Pair(Inbox<String> calls) {
    @Subscribe(topic = "pair.*")
    void failsTwice(String text, Delivery delivery) {
      calls.add("flaky " + delivery.attempt());
      if (delivery.attempt() < 3) {
        throw new IllegalStateException("not yet");
      }
    }

    @Subscribe(topic = "pair.#")
    void steady(String text) {
      calls.add("steady");
    }
  }

  @OnBothBrokers
  void aRetryIsForTheHandlerThatFailedAlone(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<String> calls = new Inbox<>();
    Inbox<String> others = new Inbox<>();
    Topic<String> topic = bus.topic("pair.x", String.class);
    bus.subscribe(new Pair(calls));
    topic.subscribe("other", others::add);
    topic.listen(others::add);

    topic.publish("once");

    assertThat(calls.through("flaky 3")).containsExactly("flaky 1", "steady", "flaky 2", "flaky 3");
    assertThat(others.await(2)).containsExactly("once", "once");
  }

  @OnBothBrokers
  void aContractThatNoHandlerTakesIsSkippedAndCounted(Stage stage) {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Subscription subscription = bus.topic(channel + ".#", Order.class).subscribe("g", order -> {});

    bus.topic(channel + ".refunded", Refund.class).publish(new Refund("1"));
    bus.topic(channel + ".placed", Order.class).publish(Order.of("2"));

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0)));
    subscription.close();
    eventually(() ->
        assertThat(bus.group("g", channel).status()).contains(new Status(0, 0, 0, List.of())));
  }

  @OnBothBrokers
  void eachInvalidMessageIsParkedAtOnceWithItsBytesAndItsOwnReason(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Inbox<String> ids = new Inbox<>();
    Subscription subscription =
        bus.topic(channel, Refund.class).subscribe("g", refund -> ids.add(refund.id()));
    Foreigner foreigner = stage.foreigner();

    for (String body : List.of("{\"id\":\"a\"}", "", "null", "{\"id\":null}", "{\"id\":\"b\"}")) {
      foreigner.send(
          channel, channel, Raw.of(foreigner.event(channel, "pubsub.refund", "1.0"), body));
    }

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(2, 0, 3, 0, 3)));
    assertThat(ids.now()).containsExactly("a", "b");
    List<DeadLetter> letters = Inbox.deadLetters(bus.group("g", channel), 3);
    assertThat(letters)
        .extracting(
            letter -> new String(letter.body(), UTF_8), DeadLetter::cause, DeadLetter::attempts)
        .containsExactlyInAnyOrder(
            tuple("", "unreadable", 1),
            tuple("null", "invalid", 1),
            tuple("{\"id\":null}", "invalid", 1));
    assertThat(letters)
        .map(DeadLetter::reason)
        .satisfiesExactlyInAnyOrder(
            reason -> assertThat(reason).contains("not JSON"),
            reason -> assertThat(reason).contains("$: "),
            reason -> assertThat(reason).contains("$.id: "));
  }

  @OnBothBrokers
  void aMessageWithNoTypeIsParkedUnlessAHandlerIsUntyped(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Inbox<String> texts = new Inbox<>();
    bus.topic(channel, Refund.class).subscribe("typed", refund -> {});
    bus.topic(channel, String.class).subscribe("untyped", texts::add);

    stage.foreigner().send(channel, channel, Raw.of(Map.of(), "{\"id\":\"a\"}"));

    assertThat(texts.await(1)).containsExactly("{\"id\":\"a\"}");
    assertThat(Inbox.deadLetters(bus.group("typed", channel), 1))
        .singleElement()
        .satisfies(letter -> {
          assertThat(letter.attempts()).isOne();
          assertThat(letter.reason())
              .contains("no CloudEvents type", "channels." + channel + ".contract");
        });
  }

  @Subscriber(group = "g")
  record Placed(Inbox<String> handled) {
    @Subscribe(topic = "rollout.placed")
    void on(Order order) {
      handled.add(order.id());
    }
  }

  @Subscriber(group = "g")
  record Refunded(Inbox<String> handled) {
    @Subscribe(topic = "rollout.refunded")
    void on(Refund refund) {
      handled.add(refund.id());
    }
  }

  @OnBothBrokers
  void aTopicThatANewInstanceAddsSurvivesTheRolloutAndTheRollback(Stage stage) {
    Tidings bus = stage.bus();
    GroupQueue group = bus.group("g", "rollout");
    Topic<Refund> refunds = bus.topic("rollout.refunded", Refund.class);
    Inbox<String> handled = new Inbox<>();
    List<String> ids = IntStream.range(0, 25).mapToObj(n -> "r" + n).toList();
    bus.subscribe(new Placed(handled));
    try (Tidings young = stage.bus()) {
      young.subscribe(new Placed(handled), new Refunded(handled));
      ids.subList(0, 20).forEach(id -> refunds.publish(new Refund(id), PublishOptions.id(id)));
      handled.await(1);
    }

    ids.subList(20, 25).forEach(id -> refunds.publish(new Refund(id), PublishOptions.id(id)));

    List<DeadLetter> letters =
        Inbox.deadLetters(group, ids.size() - handled.now().size());
    assertThat(Stream.concat(handled.now().stream(), letters.stream().map(DeadLetter::id)))
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(letters).allSatisfy(letter -> {
      assertThat(letter.cause()).isEqualTo("unclaimed");
      assertThat(letter.attempts()).isEqualTo(3);
      assertThat(letter.reason()).contains("rollout.refunded", "tidings groups forget g");
    });
  }
}
