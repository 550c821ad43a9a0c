package dev.tidings.conformance.moving;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.GroupQueue;
import dev.tidings.Health;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;

class MovingTest {
  private static Stage other(Stage stage) {
    return stage.closeLater(
        new Stage(stage.kind() == BrokerKind.ARTEMIS ? BrokerKind.RABBITMQ : BrokerKind.ARTEMIS));
  }

  private static Tidings onBoth(Stage old, Stage next, String channel) {
    return old.bus(
        "brokers.next.url=" + next.broker().url(),
        "channels." + channel + ".consume-from=main,next");
  }

  @OnBothBrokers
  void aGroupConsumesFromBothWhilePublishersMove(Stage old) {
    Stage next = other(old);
    String channel = old.channel();
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    AtomicBoolean failed = new AtomicBoolean();
    Tidings subscriber = onBoth(old, next, channel);
    Subscription subscription = subscriber.topic(channel, String.class).subscribe("g", text -> {
      if (text.equals("new") && !failed.getAndSet(true)) {
        throw new IllegalStateException();
      }
      handled.add(text);
    });

    subscriber.topic(channel, String.class).publish("old");
    old.bus("brokers.next.url=" + next.broker().url(), "channels." + channel + ".publish-to=next")
        .topic(channel, String.class)
        .publish("new");

    eventually(() -> assertThat(handled).containsExactlyInAnyOrder("old", "new"));
    assertThat(subscriber.health().connections())
        .extracting(Health.Part::name)
        .containsExactly("main", "next");
    subscription.close();
    eventually(
        () -> assertThat(subscriber.group("g", channel).status().orElseThrow().drained())
            .isTrue());
  }

  @Subscriber(group = "g", ordered = true)
  record InOrder(Consumer<String> handler) {
    @Subscribe(topic = "moving-in-order")
    void on(String text) {
      handler.accept(text);
    }
  }

  @OnBothBrokers
  void anOrderedGroupDrainsTheOldBrokerFirstWhicheverInstanceIsActive(Stage old) {
    Stage next = other(old);
    String channel = "moving-in-order";
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    CompletableFuture<Boolean> holding = new CompletableFuture<>();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    InOrder subscriber = new InOrder(text -> {
      if (text.equals("old 1")) {
        holding.complete(true);
        release.join();
      }
      handled.add(text);
    });
    Topic<String> toOld = old.bus().topic(channel, String.class);
    Topic<String> toNext = next.bus().topic(channel, String.class);
    // The first instance is active on the new broker, and the other one will hold the old broker's
    // message.
    Subscription first = onBoth(old, next, channel).subscribe(subscriber);
    toNext.publish("before");
    eventually(() -> assertThat(handled).containsExactly("before"));
    Tidings second = old.bus();
    Subscription onOld = second.subscribe(subscriber);

    toOld.publishAll(List.of("old 1", "old 2"));
    holding.join();
    toNext.publishAll(List.of("new 1", "new 2"));
    Stage.patiently().during(Duration.ofMillis(1500)).until(() -> handled.size() == 1);
    release.complete(true);
    eventually(() -> assertThat(handled).contains("old 2"));
    onOld.close();

    eventually(
        () -> assertThat(handled).containsExactly("before", "old 1", "old 2", "new 1", "new 2"));
    first.close();
  }

  @OnBothBrokers
  void anOrderedGroupWorksOffTheOldBacklogBeforeTheNew(Stage old) {
    Stage next = other(old);
    String channel = "moving-in-order";
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    Tidings bus = onBoth(old, next, channel);
    bus.group("g", channel).createOrdered(channel);
    List<String> sent = IntStream.range(0, 1200).mapToObj(Integer::toString).toList();
    old.bus().topic(channel, String.class).publishAll(sent.subList(0, 600));
    next.bus().topic(channel, String.class).publishAll(sent.subList(600, 1200));

    bus.subscribe(new InOrder(handled::add));

    eventually(() -> assertThat(handled).hasSizeGreaterThanOrEqualTo(sent.size()));
    assertThat(List.copyOf(handled)).isEqualTo(sent);
  }

  @Subscriber(group = "g", ordered = true, fromHistory = true)
  record FromTheStart(Consumer<String> handler) {
    @Subscribe(topic = "moving-with-history")
    void on(String text) {
      handler.accept(text);
    }
  }

  @OnBothBrokers
  void aNewOrderedGroupReadsBothHistoriesInTurn(Stage old) {
    Stage next = other(old);
    String channel = "moving-with-history";
    List<Tidings> publishers = List.of(old.bus(), next.bus());
    for (int i = 0; i < 2; i++) {
      publishers.get(i).history(channel).keep(Duration.ofHours(1));
      publishers.get(i).topic(channel, String.class).publish("kept " + i);
    }
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    Tidings bus = onBoth(old, next, channel);

    Subscription subscription = bus.subscribe(new FromTheStart(handled::add));
    publishers.get(1).topic(channel, String.class).publish("live");

    eventually(() -> assertThat(handled).containsExactly("kept 0", "kept 1", "live"));
    subscription.close();
    eventually(() ->
        assertThat(bus.group("g", channel).status().orElseThrow().consumers()).isZero());
    bus.group("g", channel).delete(true);
    publishers.forEach(publisher -> publisher.history(channel).delete());
  }

  @OnBothBrokers
  void aGroupIsNotDrainedWhileAnythingIsHeldRetriedOrParked(Stage stage) {
    String channel = stage.channel();
    Tidings bus = stage.bus("retry.delays=1s");
    GroupQueue group = bus.group("g", channel);
    Topic<String> topic = bus.topic(channel, String.class);
    CompletableFuture<Boolean> holding = new CompletableFuture<>();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    Subscription subscription = topic.subscribe("g", text -> {
      holding.complete(true);
      release.join();
      throw new IllegalStateException();
    });
    topic.publish("x");

    holding.join();
    assertThat(group.status().orElseThrow().drained()).isFalse();
    subscription.pause();
    assertThat(group.status().orElseThrow().drained()).isFalse();
    release.complete(true);
    eventually(() -> assertThat(group.status().orElseThrow().consumers()).isZero());
    assertThat(group.status().orElseThrow().drained()).isFalse();
    subscription.resume();
    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(1));
    subscription.close();
    assertThat(group.status().orElseThrow().drained()).isFalse();
    group.deadLetters().discard();

    eventually(() -> assertThat(group.status().orElseThrow().drained()).isTrue());
  }
}
