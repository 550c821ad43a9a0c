package dev.tidings.tck.flow;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Subscription;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;

/** An instance that has taken many messages and then slows down gives them back. */
@Slow
class SharingTest {
  /** Returns a fast instance that joins one whose handler has slowed down. */
  private static Subscription joinSlowInstance(
      Stage stage, int slowStarts, Topic.Handler<String> slow) {
    Topic<String> topic = stage.bus("close.timeout=1s").topic(stage.channel(), String.class);
    Inbox<String> started = new Inbox<>();
    Subscription first = topic.subscribe("g", text -> {
      if (!text.equals("fast")) {
        started.add(text);
        slow.handle(text);
      }
    });
    topic.publishAll(Collections.nCopies(4000, "fast"));
    eventually(() -> assertThat(first.counts().handled()).isEqualTo(4000));
    topic.publishAll(numbers(600));
    started.await(slowStarts);
    return stage.bus().topic(stage.channel(), String.class).subscribe("g", text -> {});
  }

  @Scenario
  void fastInstanceGetsNearlyAllThatASlowOneHadTaken(Stage stage) {
    Subscription fast = joinSlowInstance(stage, 2, text -> Thread.sleep(1000));

    // The promise is ten seconds.
    patiently()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(() -> assertThat(fast.counts().handled()).isGreaterThan(550));
  }

  @Scenario
  void soItDoesIfNoHandlerEverReturns(Stage stage) {
    Subscription fast = joinSlowInstance(stage, 1, text -> new CountDownLatch(1).await());

    eventually(() -> assertThat(fast.counts()).isEqualTo(new Subscription.Counts(599, 0, 0, 0, 0)));
  }
}
