package dev.tidings.tck.pubsub;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Contract;
import dev.tidings.Delivery;
import dev.tidings.Publish;
import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.contracts.Json;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Refund;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The shapes that a subscriber may take. */
class HandlersTest {
  record Price(BigDecimal amount) {}

  record Product(List<Price> prices) {}

  @Contract(name = "pubsub.change", version = "1.0")
  record Change<T>(T after) {}

  @Publisher
  interface Changes {
    @Publish(topic = "generic-payload")
    void send(Change<Product> change);
  }

  @Subscriber(group = "g")
  record Catalogue(Inbox<Price> prices) {
    @Subscribe(topic = "generic-payload")
    void on(Change<Product> change) {
      change.after().prices().forEach(prices::add);
    }
  }

  @Scenario
  void aGenericPayloadHoldsRealObjects(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<Price> prices = new Inbox<>();
    bus.subscribe(new Catalogue(prices));
    Price price = new Price(new BigDecimal("1.10"));

    bus.publisher(Changes.class).send(new Change<>(new Product(List.of(price))));

    assertThat(prices.await(1)).containsExactly(price);
  }

  interface Audited {
    Inbox<String> calls();

    @Subscribe(topic = "inherited")
    default void audit(Refund refund) {
      calls().add("default");
    }
  }

  @Subscriber(group = "g")
  abstract static class Base<T> implements Audited {
    private final Inbox<String> calls = new Inbox<>();

    @Override
    public Inbox<String> calls() {
      return calls;
    }

    @Subscribe(topic = "inherited")
    void kept(T payload) {
      calls.add("inherited " + payload.getClass().getSimpleName());
    }

    @Subscribe(topic = "inherited")
    abstract void implemented(T payload);

    @Subscribe(topic = "inherited.elsewhere")
    abstract void moved(T payload);
  }

  static final class Derived extends Base<Refund> {
    @Override
    void implemented(Refund refund) {
      calls().add("implemented");
    }

    @Override
    @Subscribe(topic = "inherited")
    void moved(Refund refund) {
      calls().add("moved");
    }
  }

  @Scenario
  void inheritedOverriddenAndDefaultHandlersEachRunOnce(Stage stage) {
    Tidings bus = stage.bus();
    Derived subscriber = new Derived();
    Subscription subscription = bus.subscribe(subscriber);

    bus.topic("inherited.elsewhere", Refund.class).publish(new Refund("0"));
    bus.topic("inherited", Refund.class).publish(new Refund("1"));

    subscriber.calls().await(4);
    subscription.close();
    assertThat(subscriber.calls().now())
        .containsExactlyInAnyOrder("default", "inherited Refund", "implemented", "moved");
  }

  @Subscriber(group = "g")
  record Staged(Inbox<CompletableFuture<String>> stages) {
    @Subscribe(topic = "staged")
    CompletionStage<String> on(String text) {
      CompletableFuture<String> stage = new CompletableFuture<>();
      stages.add(stage);
      return stage.minimalCompletionStage();
    }
  }

  @Scenario
  void aReturnedStageDecidesTheOutcome(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<CompletableFuture<String>> stages = new Inbox<>();
    Subscription subscription = bus.subscribe(new Staged(stages));
    bus.topic("staged", String.class).publish("work");

    stages.await(1).get(0).completeExceptionally(new IOException("later"));
    CompletableFuture<String> retry = stages.await(2).get(1);
    assertThat(subscription.counts()).isEqualTo(new Counts(0, 0, 1, 1, 0));
    retry.complete("done");

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(1, 0, 1, 1, 0)));
  }

  @Subscriber(broadcast = true)
  record Untyped(Inbox<String> seen) {
    @Subscribe(topic = "untyped")
    void first(JsonNode tree, Delivery delivery) {
      seen.add("tree " + tree + " " + delivery.validated());
      if (tree instanceof ObjectNode object) {
        object.removeAll();
      }
    }

    @Subscribe(topic = "untyped")
    void second(Refund refund) {
      seen.add("typed " + refund.id());
    }

    @Subscribe(topic = "untyped")
    void third(String text) {
      seen.add("text " + text);
    }
  }

  @Scenario
  void untypedHandlersTakeEveryTypeAndEachHandlerHasItsOwnCopy(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<String> seen = new Inbox<>();
    bus.subscribe(new Untyped(seen));

    bus.topic("untyped", Refund.class).publish(new Refund("r"));
    bus.topic("untyped", JsonNode.class).publish(Json.parse("[1]"));
    bus.topic("untyped", String.class).publish("hi");

    assertThat(seen.await(7))
        .containsExactly(
            "tree {\"id\":\"r\"} true",
            "typed r",
            "text {\"id\":\"r\"}",
            "tree [1] false",
            "text [1]",
            "tree \"hi\" false",
            "text hi");
  }

  /** Lets handlers through only when so many are running at once. */
  @Subscriber(group = "g", concurrency = 3)
  record Crowd(CyclicBarrier barrier, AtomicInteger running, Inbox<Integer> peaks) {
    @Subscribe(topic = "crowd")
    void on(String text) throws Exception {
      int peak = running.incrementAndGet();
      barrier.await(30, TimeUnit.SECONDS);
      running.decrementAndGet();
      peaks.add(peak);
    }
  }

  @Scenario
  void concurrencyIsReachedAndNeverPassedAndASettingOverridesIt(Stage stage) {
    assertPeak(stage.bus(), 3);
    assertPeak(stage.bus("groups.g.concurrency=5"), 5);
  }

  private static void assertPeak(Tidings bus, int peak) {
    Crowd crowd = new Crowd(new CyclicBarrier(peak), new AtomicInteger(), new Inbox<>());
    try (Subscription subscription = bus.subscribe(crowd)) {
      bus.topic("crowd", String.class).publishAll(Collections.nCopies(peak, "work"));
      crowd.peaks().await(peak);
      bus.topic("crowd", String.class).publishAll(Collections.nCopies(5 * peak, "more"));
      crowd.peaks().await(6 * peak);
      assertThat(Collections.max(crowd.peaks().now())).isEqualTo(peak);
      assertThat(subscription.counts().failed()).isZero();
    }
  }
}
