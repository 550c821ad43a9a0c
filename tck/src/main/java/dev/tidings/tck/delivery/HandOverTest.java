package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.GroupQueue;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** An ordered group's backlog passes from one instance to the next, again and again. */
@Slow
class HandOverTest {
  @Subscriber(group = "g", ordered = true)
  record Restarting(Topic.Handler<String> handler) {
    @Subscribe(topic = "handover-restarts")
    void on(String text) throws Exception {
      handler.handle(text);
    }
  }

  /** Each restart raises the broker's delivery count of all that the instance held. */
  @Scenario
  void thirtyCleanRestartsParkNothingAndRepeatNothing(Stage stage) {
    Tidings operator = stage.bus();
    GroupQueue queue = operator.group("g", "handover-restarts");
    queue.createOrdered("handover-restarts");
    operator.topic("handover-restarts", String.class).publishAll(numbers(300));
    Inbox<String> handled = new Inbox<>();
    AtomicBoolean slow = new AtomicBoolean(true);
    Restarting subscriber = new Restarting(text -> {
      handled.add(text);
      Thread.sleep(slow.get() ? 200 : 0);
    });
    Tidings active = stage.bus();
    active.subscribe(subscriber);

    for (int restart = 0; restart < 30; restart++) {
      handled.await(Math.min(300, handled.now().size() + 1));
      Tidings standby = stage.bus();
      standby.subscribe(subscriber);
      active.close();
      active = standby;
    }
    slow.set(false);

    assertThat(handled.through("299")).isEqualTo(numbers(300));
    assertThat(queue.deadLetters().count()).isZero();
  }

  @Subscriber(group = "g", ordered = true)
  record Crashing(Topic.Handler<String> handler) {
    @Subscribe(topic = "handover-crashes")
    void on(String text) throws Exception {
      handler.handle(text);
    }
  }

  @Scenario
  void crashesThatOtherMessagesCauseParkNoHealthyOne(Stage stage) {
    Tidings operator = stage.bus();
    GroupQueue queue = operator.group("g", "handover-crashes");
    queue.createOrdered("handover-crashes");
    List<String> poisons = numbers(7).stream().map(n -> "poison " + n).toList();
    Topic<String> topic = operator.topic("handover-crashes", String.class);
    topic.publishAll(poisons);
    topic.publishAll(numbers(50));
    Inbox<String> handled = new Inbox<>();
    BooleanSupplier done = () -> handled.now().contains("49");

    for (int life = 1; !done.getAsBoolean(); life++) {
      assertThat(life).as("lives of the service").isLessThan(60);
      FaultProxy proxy = stage.proxy();
      AtomicBoolean dead = new AtomicBoolean();
      Tidings bus = stage.bus("broker.url=" + proxy.url(), "close.timeout=1s");
      CountDownLatch subscribed = new CountDownLatch(1);
      bus.subscribe(new Crashing(text -> {
        if (poisons.contains(text)) {
          subscribed.await();
          // Time for what was sent before to reach the broker, as it would from a dying process.
          Thread.sleep(50);
          proxy.close();
          dead.set(true);
          throw new IOException("the process is dead");
        }
        handled.add(text);
      }));
      subscribed.countDown();
      patiently().until(() -> dead.get() || done.getAsBoolean());
      bus.close();
    }

    assertThat(handled.now()).isEqualTo(numbers(50));
    assertThat(Letters.of(queue.deadLetters()))
        .allMatch(letter -> letter.cause().equals("delivery-limit"))
        .map(Letters::text)
        .hasSameElementsAs(poisons);
  }
}
