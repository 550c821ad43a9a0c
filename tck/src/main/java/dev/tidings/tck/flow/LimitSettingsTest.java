package dev.tidings.tck.flow;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.BaseStage.throughout;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Ledger;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.Step;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;

/** The settings that hold an instance back. */
class LimitSettingsTest {
  @Scenario
  void rateLimitsAllOfAnInstancesThreadsTogetherAndNoOtherGroup(Stage stage) {
    Tidings bus =
        stage.bus("groups.g.rate=20", "groups.g.concurrency=4", "groups.crawling.rate=0.01");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    TextInbox limited = new TextInbox();
    TextInbox crawling = new TextInbox();
    topic.subscribeWithDelivery("g", limited);
    topic.subscribeWithDelivery("crawling", crawling);
    long start = System.nanoTime();

    topic.publishAll(numbers(61));

    limited.await(numbers(61));
    // No more than 20 in each of the first three seconds.
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(2900));
    assertThat(limited.texts()).hasSize(61);
    assertThat(crawling.texts()).containsExactly("0");
  }

  @Scenario
  void prefetchMaxCapsTheUnacknowledgedEvenBelowTheConcurrency(Stage stage) {
    Topic<String> topic = stage
        .bus("prefetch.max=5", "groups.g.concurrency=20", "close.timeout=100ms")
        .topic(stage.channel(), String.class);
    Inbox<String> held = new Inbox<>();
    Subscription capped = topic.subscribe("g", text -> {
      if (!text.equals("fast")) {
        held.add(text);
        new CountDownLatch(1).await();
      }
    });
    // After quick work an instance would take many messages at once.
    topic.publishAll(Collections.nCopies(500, "fast"));
    eventually(() -> assertThat(capped.counts().handled()).isEqualTo(500));

    topic.publishAll(numbers(100));

    held.await(5);
    Inbox<String> other = new Inbox<>();
    stage.bus().topic(stage.channel(), String.class).subscribe("g", other::add);
    patiently().until(() -> held.now().size() + other.now().size() >= 100);
    assertThat(held.now()).hasSize(5);
    assertThat(other.now()).hasSize(95);
  }

  @Subscriber(group = "g", ordered = true, concurrency = 20)
  record InOrder(Topic.Handler<Step> handler) {
    @Subscribe(topic = "prefetch-ordered")
    void on(Step step) throws Exception {
      handler.handle(step);
    }
  }

  @Scenario
  void soItDoesInAnOrderedGroup(Stage stage) {
    Tidings bus = stage.bus("prefetch.max=5");
    CountDownLatch finish = new CountDownLatch(1);
    stage.closeLater(finish::countDown);
    Inbox<Step> started = new Inbox<>();
    bus.subscribe(new InOrder(step -> {
      started.add(step);
      finish.await();
    }));

    bus.topic("prefetch-ordered", Step.class).publishAll(Ledger.steps().subList(0, 40));

    started.await(5);
    throughout(Duration.ofSeconds(1), () -> assertThat(started.now()).hasSize(5));
    finish.countDown();
    assertThat(started.await(40)).doesNotHaveDuplicates();
  }
}
