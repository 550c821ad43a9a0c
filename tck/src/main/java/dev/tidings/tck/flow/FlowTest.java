package dev.tidings.tck.flow;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Receipt;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

class FlowTest {
  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private static void work(int millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @Scenario
  void aStuckHandlerDoesNotStopItsNeighboursWhenTheWindowNarrows(Stage stage) {
    Topic<String> topic = stage.bus("groups.g.concurrency=8").topic(stage.channel(), String.class);
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    stage.closeLater(() -> release.complete(true));
    Subscription subscription = topic.subscribe("g", text -> {
      if (text.equals("stuck")) {
        release.join();
      } else if (text.equals("slow")) {
        work(100);
      }
    });
    topic.publishAll(numbers(3000));
    eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(3000));

    topic.publish("stuck");
    topic.publishAll(Collections.nCopies(400, "slow"));

    eventually(() -> assertThat(subscription.counts().handled()).isEqualTo(3400));
  }

  @Scenario
  void slowWorkAfterLargeQuickMessagesIsNotHoarded(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Subscription first = topic.subscribe("g", text -> work(text.equals("slow") ? 100 : 0));
    topic.publishAll(Collections.nCopies(17, "x".repeat(3_000_000)));
    eventually(() -> assertThat(first.counts().handled()).isEqualTo(17));
    topic.publishAll(Collections.nCopies(200, "slow"));
    eventually(() -> assertThat(first.counts().handled()).isGreaterThan(17));

    Subscription second =
        stage.bus().topic(stage.channel(), String.class).subscribe("g", text -> {});

    eventually(() -> assertThat(second.counts().handled()).isGreaterThan(100));
  }

  @Subscriber(group = "g", ordered = true)
  record InOrder(Consumer<String> handler) {
    @Subscribe(topic = "flow-paused")
    void on(String text) {
      handler.accept(text);
    }
  }

  @Scenario
  void pausingAgainAndAgainParksNothingOfAnOrderedGroup(Stage stage) {
    Tidings bus = stage.bus();
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    CompletableFuture<Subscription> self = new CompletableFuture<>();
    Subscription subscription = bus.subscribe(new InOrder(text -> {
      self.join().pause();
      handled.add(text);
    }));
    self.complete(subscription);
    bus.topic("flow-paused", String.class).publishAll(numbers(22));

    for (int count = 1; count <= 22; count++) {
      List<String> soFar = numbers(count);
      eventually(() -> assertThat(handled).containsExactlyElementsOf(soFar));
      subscription.resume();
    }

    assertThat(subscription.counts().deadLettered()).isZero();
  }

  @Scenario
  void closingWaitsForWhatCallbacksPublish(Stage stage) {
    Tidings watcher = stage.bus();
    watcher.group("g", stage.channel()).create(stage.channel());
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    CompletableFuture<Receipt> chain = topic.publishAsync("first");
    for (String text : numbers(20)) {
      chain = chain.thenCompose(receipt -> topic.publishAsync(text));
    }

    bus.close();

    assertThat(chain).isCompleted();
    assertThat(watcher.group("g", stage.channel()).status().orElseThrow().backlog())
        .isEqualTo(21);
  }

  @Scenario
  void chainedCallbacksShareAFewThreads(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Set<Thread> used = ConcurrentHashMap.newKeySet();

    List<CompletableFuture<Void>> chains = numbers(500).stream()
        .map(text -> topic
            .publishAsync(text)
            .thenCompose(receipt -> topic.publishAsync(text))
            .thenRun(() -> {
              used.add(Thread.currentThread());
              work(3);
            }))
        .toList();

    chains.forEach(CompletableFuture::join);
    assertThat(used).hasSizeLessThan(50);
  }
}
