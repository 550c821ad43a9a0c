package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Delivery;
import dev.tidings.GroupQueue;
import dev.tidings.Health;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

class PauseTest {

  @Scenario
  void pausedGroupLeavesItsMessagesWithTheBroker(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    GroupQueue queue = bus.group("g", stage.channel());
    TextInbox inbox = new TextInbox();
    Subscription subscription = topic.subscribeWithDelivery("g", inbox);

    subscription.pause();
    topic.publishAll(numbers(20));

    eventually(
        () -> assertThat(queue.status()).contains(new GroupQueue.Status(20, 0, 0, List.of())));
    assertThat(inbox.texts()).isEmpty();
    assertThat(bus.health().subscriptions())
        .map(Health.Part::state)
        .containsExactly(Health.State.PAUSED);
    assertThat(bus.health().up()).isTrue();
    subscription.resume();
    inbox.await(numbers(20));
    assertThat(inbox.texts()).isEqualTo(numbers(20));
    assertThat(bus.health().subscriptions())
        .map(Health.Part::state)
        .containsExactly(Health.State.UP);
  }

  @Scenario
  void backlogThatPassesFromInstanceToInstanceIsNeitherRepeatedNorParked(Stage stage) {
    TextInbox inbox = new TextInbox();
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    List<Subscription> instances = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      Subscription instance = stage
          .bus()
          .topic(stage.channel(), String.class)
          .subscribeWithDelivery("g", (text, delivery) -> {
            if (!text.equals("quick")) {
              Thread.sleep(20);
              inbox.handle(text, delivery);
            }
          });
      // After quick work an instance takes many messages at once.
      topic.publishAll(Collections.nCopies(50, "quick"));
      patiently().until(() -> instance.counts().handled() == 50);
      instance.pause();
      instances.add(instance);
    }
    List<String> texts = numbers(100);
    topic.publishAll(texts);

    // Two take the backlog and give it back, as in a rolling deploy. Then the others join.
    for (Subscription instance : instances) {
      int before = inbox.texts().size();
      instance.resume();
      patiently()
          .until(() -> inbox.texts().size() + parked(instances) >= Math.min(before + 3, 100));
      if (instances.indexOf(instance) < 2) {
        instance.pause();
      }
    }

    patiently().until(() -> inbox.texts().size() + parked(instances) >= texts.size());
    assertThat(parked(instances)).as("dead letters").isZero();
    assertThat(inbox.texts()).doesNotHaveDuplicates();
  }

  private static long parked(List<Subscription> instances) {
    return instances.stream()
        .mapToLong(instance -> instance.counts().deadLettered())
        .sum();
  }

  @Scenario
  void stuckInstanceLeavesTheBacklogToTheOthers(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    CountDownLatch release = new CountDownLatch(1);
    stage.closeLater(release::countDown);
    topic.subscribe("g", text -> release.await());
    topic.publishAll(numbers(1000));

    TextInbox other = new TextInbox();
    Tidings second = stage.bus();
    second.topic(stage.channel(), String.class).subscribeWithDelivery("g", other);

    eventually(() -> assertThat(other.texts()).hasSize(999));
  }

  @Scenario
  void resumedBroadcastIsToldOfTheGap(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
    Subscription subscription = topic.listenWithDelivery(inbox);
    AtomicInteger gaps = new AtomicInteger();
    subscription.onGap(gaps::incrementAndGet);

    subscription.pause();
    topic.publish("missed");
    subscription.resume();
    patiently().until(() -> gaps.get() == 1);
    topic.publishAll(List.of("first", "second"));

    inbox.await("second");
    assertThat(inbox.texts()).containsExactly("first", "second");
    assertThat(inbox.deliveries()).map(Delivery::afterGap).containsExactly(true, false);
  }
}
