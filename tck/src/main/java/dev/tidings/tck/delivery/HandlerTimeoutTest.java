package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.throughout;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.Delivery;
import dev.tidings.GroupQueue;
import dev.tidings.Health;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Slow;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Handlers that do not return. */
@Slow
class HandlerTimeoutTest {
  private static final String TIMED_OUT = TimeoutException.class.getName();

  /** Joining it ignores interrupts. */
  private final CompletableFuture<Boolean> release = new CompletableFuture<>();

  private final Inbox<String> handled = new Inbox<>();

  private static void assertParkedAlone(GroupQueue queue, int attempts) {
    assertThat(Inbox.deadLetters(queue, 1))
        .extracting(Letters::text, DeadLetter::cause, DeadLetter::attempts)
        .containsExactly(tuple("stuck", TIMED_OUT, attempts));
  }

  private static void publishStuckAndTwentyMore(Topic<String> topic) {
    topic.publish("stuck");
    topic.publishAll(numbers(20));
  }

  @Scenario
  void handlerIsInterruptedItsAttemptFailsAndTheRestGoOn(Stage stage) {
    Tidings bus = stage.bus("handler.timeout=5s");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    AtomicInteger interrupts = new AtomicInteger();
    topic.subscribe("g", text -> {
      try {
        Thread.sleep(text.equals("stuck") ? Long.MAX_VALUE : 1);
        handled.add(text);
      } catch (InterruptedException e) {
        interrupts.incrementAndGet();
        throw e;
      }
    });

    publishStuckAndTwentyMore(topic);

    assertParkedAlone(bus.group("g", stage.channel()), 3);
    assertThat(handled.await(20)).containsExactlyInAnyOrderElementsOf(numbers(20));
    eventually(() -> assertThat(interrupts).hasValue(3));
  }

  @Scenario
  void theRestGoOnThoughTheHandlerIgnoresTheInterrupt(Stage stage) {
    Tidings bus =
        stage.bus("handler.timeout=1h", "groups.g.handler.timeout=5s", "retry.delays=none");
    stage.closeLater(() -> release.complete(true));
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    topic.subscribe("g", text -> {
      if (text.equals("stuck")) {
        release.join();
      }
      handled.add(text);
    });

    publishStuckAndTwentyMore(topic);

    assertParkedAlone(bus.group("g", stage.channel()), 1);
    assertThat(handled.await(20)).containsExactlyInAnyOrderElementsOf(numbers(20));
  }

  @Subscriber(group = "g")
  record Deferring(Inbox<String> handled) {
    @Subscribe(topic = "timeout-stage")
    CompletionStage<Boolean> on(String text) {
      handled.add(text);
      return text.equals("stuck")
          ? new CompletableFuture<>()
          : CompletableFuture.completedStage(true);
    }
  }

  @Scenario
  void stageThatNeverCompletesTimesOutToo(Stage stage) {
    Tidings bus = stage.bus("handler.timeout=5s", "retry.delays=none");
    bus.subscribe(new Deferring(handled));

    publishStuckAndTwentyMore(bus.topic("timeout-stage", String.class));

    assertParkedAlone(bus.group("g", "timeout-stage"), 1);
    assertThat(handled.await(21)).containsAll(numbers(20)).hasSize(21);
  }

  @Scenario
  void broadcastGoesOnToo(Stage stage) {
    Topic<String> topic = stage.bus("handler.timeout=5s").topic(stage.channel(), String.class);
    Subscription subscription = topic.listen(text -> {
      Thread.sleep(text.equals("stuck") ? Long.MAX_VALUE : 1);
      handled.add(text);
    });

    publishStuckAndTwentyMore(topic);

    assertThat(handled.await(20)).isEqualTo(numbers(20));
    eventually(() -> assertThat(subscription.counts().failed()).isOne());
  }

  @Scenario
  void groupMayHaveNoTimeout(Stage stage) {
    Topic<String> topic = stage
        .bus("handler.timeout=100ms", "groups.g.handler.timeout=none")
        .topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", text -> Thread.sleep(3000));

    topic.publish("slow");

    eventually(
        () -> assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(1, 0, 0, 0, 0)));
  }

  @Subscriber(group = "g", ordered = true)
  record InOrder(Topic.DeliveryHandler<Step> handler) {
    @Subscribe(topic = "timeout-ordered")
    void on(Step step, Delivery delivery) throws Exception {
      handler.handle(step, delivery);
    }
  }

  @Scenario
  void orderedKeyWaitsForTheThreadThatTimedOutWhileOtherKeysGoOn(Stage stage) {
    Tidings bus = stage.bus("handler.timeout=5s", "groups.g.concurrency=1");
    stage.closeLater(() -> release.complete(true));
    Step stuck = new Step("a", 0);
    bus.subscribe(new InOrder((step, delivery) -> {
      handled.add(step.key() + step.number() + " attempt " + delivery.attempt());
      if (step.equals(stuck)) {
        release.join();
      }
    }));

    bus.topic("timeout-ordered", Step.class)
        .publishAll(List.of(stuck, new Step("a", 1), new Step("b", 0)));

    handled.await(2);
    throughout(
        Duration.ofSeconds(3),
        () -> assertThat(handled.now()).containsExactly("a0 attempt 1", "b0 attempt 1"));
    release.complete(true);
    assertThat(handled.await(4)).endsWith("a0 attempt 2", "a1 attempt 1").hasSize(4);
  }

  @Subscriber(group = "g", ordered = true)
  record DeferringInOrder(Inbox<String> handled, CompletionStage<Boolean> first) {
    @Subscribe(topic = "timeout-ordered-stage")
    CompletionStage<Boolean> on(String text) {
      handled.add(text);
      return handled.now().size() == 1 ? first : CompletableFuture.completedStage(true);
    }
  }

  @Scenario
  void orderedKeyWaitsForAStageThatTimedOutEvenThroughAPause(Stage stage) {
    Tidings bus = stage.bus("handler.timeout=2s");
    stage.closeLater(() -> release.complete(true));
    Subscription subscription = bus.subscribe(new DeferringInOrder(handled, release));
    bus.topic("timeout-ordered-stage", String.class).publishAll(List.of("first", "second"));
    eventually(() -> assertThat(subscription.counts().retried()).isOne());

    subscription.pause();
    subscription.resume();

    throughout(Duration.ofSeconds(5), () -> assertThat(handled.now()).containsExactly("first"));
    release.complete(true);
    assertThat(handled.await(3)).containsExactly("first", "first", "second");
  }

  @Subscriber(group = "g", concurrency = 300)
  record Waiting(Inbox<Thread> threads, CompletionStage<Boolean> work) {
    @Subscribe(topic = "timeout-waiting", name = "first")
    CompletionStage<Boolean> first(String text) {
      threads.add(Thread.currentThread());
      return work;
    }

    @Subscribe(topic = "timeout-waiting", name = "second")
    void second(String text) {}
  }

  @Scenario
  void waitingStagesHoldNoThreads(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<Thread> threads = new Inbox<>();
    stage.closeLater(() -> release.complete(true));
    Subscription subscription = bus.subscribe(new Waiting(threads, release));
    Topic<String> topic = bus.topic("timeout-waiting", String.class);

    for (int count = 1; count <= 100; count++) {
      topic.publish("waits");
      threads.await(count);
    }

    assertThat(Set.copyOf(threads.now())).hasSizeLessThan(50);
    assertThat(subscription.counts().handled()).isZero();
    release.complete(true);
    eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(200));
  }

  static final class Hanging {
    public static void main(String[] args) throws InterruptedException {
      Tidings bus = Tidings.connect();
      Topic<String> topic = bus.topic(args[0], String.class);
      topic.subscribe("g", text -> waitForAnAnswer());
      topic.publish("stuck");
      while (bus.health().subscriptions().get(0).state() == Health.State.UP) {
        Thread.sleep(200);
      }
      System.out.println("health " + bus.health().subscriptions().get(0).state() + " "
          + bus.health().up());
    }

    private static void waitForAnAnswer() throws IOException {
      System.out.println("waiting");
      var unused = System.in.read();
    }
  }

  @Scenario
  void afterAMinuteAWarningShowsWhereItIsStuckAndHealthSaysStalled(Stage stage) {
    ChildProcess service = Service.start(stage, Hanging.class);
    service.awaitAfter("waiting", 1);

    throughout(
        Duration.ofSeconds(45),
        () -> assertThat(service.lines())
            .noneMatch(line -> line.matches("health .*|.*waitForAnAnswer.*")));

    assertThat(service.awaitAfter("health ", 1)).containsExactly("STALLED true");
    eventually(() -> assertThat(String.join("\n", service.lines()))
        .containsSubsequence("WARN", "Hanging.waitForAnAnswer"));
  }
}
