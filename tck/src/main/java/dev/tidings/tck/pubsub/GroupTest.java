package dev.tidings.tck.pubsub;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.GroupQueue.Status;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.tck.BrokerFixture;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class GroupTest {
  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  @Scenario
  void instancesShareTheWorkWhileEachGroupGetsEverything(Stage stage) {
    Topic<String> here = stage.bus().topic(stage.channel(), String.class);
    Topic<String> there = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> workers = new Inbox<>();
    Inbox<String> audit = new Inbox<>();
    Subscription first = here.subscribe("workers", workers::add);
    Subscription second = there.subscribe("workers", workers::add);
    there.subscribe("audit", audit::add);

    numbers(100).forEach(here::publish);

    assertThat(audit.await(100)).isEqualTo(numbers(100));
    assertThat(workers.await(100)).containsExactlyInAnyOrderElementsOf(numbers(100));
    assertThat(first.counts().handled()).isPositive();
    assertThat(second.counts().handled()).isPositive();
  }

  @Scenario
  void aGroupKeepsWhatCameWhileItWasDownAndDoesNotRepeatWhatItHandled(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> inbox = new Inbox<>();
    topic.publish("before it existed");
    Subscription subscription = topic.subscribe("g", inbox::add);
    topic.publish("handled");
    inbox.await(1);
    subscription.close();

    topic.publish("kept");
    topic.subscribe("g", inbox::add);

    assertThat(inbox.through("kept")).containsExactly("handled", "kept");
  }

  @Scenario
  void aBacklogSurvivesARestartOfTheBroker(Stage stage) {
    BrokerFixture broker = stage.ownBroker();
    Inbox<String> inbox = new Inbox<>();
    try (Tidings bus = stage.bus()) {
      Topic<String> topic = bus.topic("kept.news", String.class);
      topic.subscribe("g", inbox::add).close();
      topic.publishAll(numbers(10));
    }

    broker.kill();
    broker.start();
    stage.bus().topic("kept.news", String.class).subscribe("g", inbox::add);

    assertThat(inbox.await(10)).isEqualTo(numbers(10));
  }

  @Scenario
  void aPausedGroupKeepsItsMessages(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Inbox<String> inbox = new Inbox<>();
    Subscription subscription = topic.subscribe("g", inbox::add);

    subscription.pause();
    topic.publishAll(numbers(5));
    eventually(() -> assertThat(bus.group("g", stage.channel()).status())
        .contains(new Status(5, 0, 0, List.of())));
    assertThat(inbox.now()).isEmpty();
    subscription.resume();

    assertThat(inbox.await(5)).isEqualTo(numbers(5));
  }

  @Scenario
  void aGroupCanBeCreatedAheadOfItsServiceAndDeletedOnceDrained(Stage stage) {
    Tidings bus = stage.bus();
    String pattern = stage.channel() + ".#";
    GroupQueue group = bus.group("g", stage.channel());
    assertThat(group.status()).isEmpty();

    group.create(pattern);
    group.create(pattern);
    bus.topic(stage.channel() + ".a", String.class).publishAll(numbers(3));
    eventually(() -> assertThat(group.status()).contains(new Status(3, 0, 0, List.of())));
    assertThatThrownBy(() -> group.delete(false))
        .hasMessageContainingAll("is not drained", "a backlog of 3", "discard");

    Inbox<String> inbox = new Inbox<>();
    Subscription subscription = bus.topic(pattern, String.class).subscribe("g", inbox::add);
    assertThat(inbox.await(3)).isEqualTo(numbers(3));
    assertThatThrownBy(() -> group.delete(true)).hasMessageContaining("attached; stop them first");

    subscription.close();
    group.delete(false);
    assertThat(group.status()).isEmpty();
    assertThatThrownBy(() -> group.delete(false)).isInstanceOf(TidingsException.class);
    assertThatThrownBy(() -> group.forget(pattern)).isInstanceOf(TidingsException.class);
  }

  @Scenario
  void aGroupDeletedWithItsBacklogStartsAfresh(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> old = bus.topic(stage.channel() + ".old", String.class);
    Topic<String> fresh = bus.topic(stage.channel() + ".fresh", String.class);
    GroupQueue group = bus.group("g", stage.channel());
    group.create(stage.channel() + ".*");
    fresh.publish("discarded");

    group.delete(true);
    Inbox<String> inbox = new Inbox<>();
    Subscription subscription = fresh.subscribe("g", inbox::add);
    old.publish("no longer owed");
    fresh.publish("new");

    assertThat(inbox.through("new")).containsExactly("new");
    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(1, 0, 0, 0, 0)));
  }

  @Scenario
  void aForgottenPatternIsNoLongerCollected(Stage stage) {
    Tidings bus = stage.bus();
    String gone = stage.channel() + ".gone.*";
    Topic<String> kept = bus.topic(stage.channel() + ".kept", String.class);
    GroupQueue group = bus.group("g", stage.channel());
    group.create(gone);
    Inbox<String> inbox = new Inbox<>();
    Subscription subscription = kept.subscribe("g", inbox::add);

    group.forget(gone);
    bus.topic(stage.channel() + ".gone.x", String.class).publish("unwanted");
    kept.publish("wanted");

    assertThat(inbox.through("wanted")).containsExactly("wanted");
    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(1, 0, 0, 0, 0)));
  }

  @Scenario
  void oneNameOnTwoChannelsIsTwoQueues(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> one = bus.topic(stage.channel(), String.class);
    Topic<String> two = bus.topic(stage.channel() + "-two", String.class);
    Inbox<String> inbox = new Inbox<>();
    one.subscribe("g", text -> inbox.add("one " + text));
    two.subscribe("g", text -> inbox.add("two " + text));

    one.publish("a");
    two.publish("b");

    assertThat(inbox.await(2)).containsExactlyInAnyOrder("one a", "two b");
  }

  @Scenario
  void aHandlerMayCloseItsOwnBusAndTheRestStaysQueued(Stage stage) {
    Tidings bus = stage.bus();
    GroupQueue group = bus.group("g", stage.channel());
    group.create(stage.channel());
    bus.topic(stage.channel(), String.class).publishAll(numbers(3));
    Tidings worker = stage.bus();
    Inbox<String> inbox = new Inbox<>();

    worker.topic(stage.channel(), String.class).subscribe("g", text -> {
      worker.close();
      inbox.add(text);
    });

    inbox.await(1);
    eventually(() -> assertThat(group.status()).contains(new Status(2, 0, 0, List.of())));
    assertThat(inbox.now()).containsExactly("0");
  }

  @Scenario
  void whatWaitsWhenItsPatternIsForgottenIsParked(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    GroupQueue group = bus.group("g", channel);
    group.create(channel + ".old", channel + ".new");
    bus.topic(channel + ".old", String.class).publish("waiting");
    group.forget(channel + ".old");
    bus.topic(channel + ".old", String.class).publish("unwanted");
    bus.topic(channel + ".new", String.class).publish("wanted");

    TextInbox inbox = new TextInbox();
    Subscription subscription =
        bus.topic(channel + ".new", String.class).subscribeWithDelivery("g", inbox);

    inbox.await("wanted");
    assertThat(Inbox.deadLetters(group, 1))
        .extracting(Letters::text, DeadLetter::cause)
        .containsExactly(tuple("waiting", "unclaimed"));
    assertThat(subscription.counts().retried()).isEqualTo(2);
  }

  @Subscriber(group = "g", ordered = true)
  static final class InOrder {
    @Subscribe(topic = "${channel}")
    void on(String text) {}
  }

  @Scenario
  void theInstancesThatStandByAreCountedToo(Stage stage) {
    List<Subscription> instances = Stream.generate(() -> stage
            .closeLater(stage.builder().placeholders(key -> stage.channel()).connect())
            .subscribe(new InOrder()))
        .limit(3)
        .toList();
    GroupQueue group = stage.bus().group("g", stage.channel());

    eventually(() -> assertThat(group.status().orElseThrow().consumers()).isEqualTo(3));
    instances.get(1).close();
    eventually(() -> assertThat(group.status().orElseThrow().consumers()).isEqualTo(2));
  }
}
