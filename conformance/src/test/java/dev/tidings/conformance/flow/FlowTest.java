package dev.tidings.conformance.flow;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.Receipt;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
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
import org.junit.jupiter.api.Test;

class FlowTest {
  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private static void work(int millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @OnBothBrokers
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

  @OnBothBrokers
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

  @OnBothBrokers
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

  @OnBothBrokers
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

  @OnBothBrokers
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

  /** Artemis cannot delete an address without its queues. */
  @Test
  void aDeletedExchangeComesBackWithItsBindings() throws Exception {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ)) {
      Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
      Queue<String> handled = new ConcurrentLinkedQueue<>();
      topic.subscribe("g", handled::add);
      topic.publish("before");
      ConnectionFactory factory = new ConnectionFactory();
      factory.setUri(stage.broker().url());
      try (var operator = factory.newConnection()) {
        operator.createChannel().exchangeDelete(stage.channel());
      }

      topic.publish("after");

      eventually(() -> assertThat(handled).containsExactly("before", "after"));
    }
  }
}
