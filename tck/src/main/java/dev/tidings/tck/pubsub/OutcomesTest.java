package dev.tidings.tck.pubsub;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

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
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Refund;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.List;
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

  @Scenario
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

  @Scenario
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

  @Scenario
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
