package dev.tidings.conformance.outage;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.GroupQueue;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Brokers that die, block or lose patience. */
class BrokerOutageTest {
  @RegisterExtension
  static final OwnBrokers BROKERS =
      new OwnBrokers(Options.defaults().withUsers().withConsumerTimeout(Duration.ofSeconds(4)));

  private static Tidings bus(Stage stage, String... settings) {
    return stage.closeLater(stage
        .builder(settings)
        .url(BROKERS.of(stage).url(User.APP))
        .set("publish.timeout", "2m")
        .connect());
  }

  @OnBothBrokers
  void servicesWaitOutABrokerThatComesBackEmpty(Stage stage) throws Exception {
    TestBroker broker = BROKERS.of(stage);
    Tidings publisher = bus(stage);
    Topic<String> publishing = publisher.topic(stage.channel(), String.class);
    publishing.publish("before");
    Tidings subscriber = bus(stage);
    Topic<String> own = subscriber.topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
    own.subscribeWithDelivery("g", (text, delivery) -> {
      if (delivery.attempt() == 1) {
        throw new IOException("so that the retry queue is needed too");
      }
      inbox.handle(text, delivery);
    });
    own.publish("known");
    inbox.await("known");

    broker.kill();
    broker.wipe();

    patiently().until(() -> !publisher.health().up() && !subscriber.health().up());
    assertThatThrownBy(stage.builder("connect.timeout=300ms").url(broker.url())::connect)
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContainingAll(":" + broker.port(), "out of reach", "refused");
    var latecomer = CompletableFuture.supplyAsync(
        stage.builder("connect.timeout=2m").url(broker.url())::connect,
        task -> new Thread(task).start());
    var meanwhile = own.publishAsync("sent while it was away");

    broker.start();

    assertThat(stage.closeLater(latecomer.get()).health().up()).isTrue();
    patiently().until(() -> publisher.health().up() && subscriber.health().up());
    meanwhile.join();
    publishing.publish("after");
    inbox.await("sent while it was away", "after");
  }

  @OnBothBrokers
  void blockedBrokerHoldsPublishersBackWithinTheirTimeoutWhileConsumersGoOn(Stage stage) {
    TestBroker broker = BROKERS.of(stage);
    Tidings bus = stage.bus("broker.url=" + broker.url(), "publish.timeout=1s");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    bus.group("g", stage.channel()).create(stage.channel());
    patiently().ignoreExceptions().until(() -> topic.publish("stored"), Objects::nonNull);
    String large = "x".repeat(90_000);

    List<CompletableFuture<Receipt>> futures = new ArrayList<>();
    TextInbox inbox = new TextInbox();
    broker.block();
    try {
      // Once the window is full, each call waits until something in it has timed out.
      long firstTimeout = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
      while (futures.stream().noneMatch(CompletableFuture::isCompletedExceptionally)) {
        // A timeout frees the window a moment before its future shows it.
        int windows = System.nanoTime() - firstTimeout < 0 ? 1 : 2;
        assertThat(futures.size())
            .as("messages taken without holding the caller back")
            .isLessThan(150 * windows);
        futures.add(topic.publishAsync(large));
      }
      assertThatThrownBy(() -> topic.publish(large))
          .isInstanceOf(PublishException.class)
          .hasMessageContainingAll("within 1s", "blocking");
      patiently().until(() -> futures.stream().allMatch(CompletableFuture::isDone));
      topic.subscribeWithDelivery("g", inbox);
      inbox.await("stored");
    } finally {
      broker.unblock();
    }

    patiently().ignoreExceptions().until(() -> topic.publish("again"), Objects::nonNull);
    inbox.await("again");
  }

  @OnBothBrokers
  void aLoneSmallPublishEndsInTimeBehindOthersThatABlockedBrokerHolds(Stage stage) {
    TestBroker broker = BROKERS.of(stage);
    Tidings bus = stage.bus("broker.url=" + broker.url(), "publish.timeout=1s");
    List<Topic<String>> topics = numbers(4).stream()
        .map(n -> bus.topic(stage.channel() + "-" + n, String.class))
        .toList();
    topics.forEach(topic ->
        patiently().ignoreExceptions().until(() -> topic.publish("open"), Objects::nonNull));
    String large = "x".repeat(1_000_000);
    String small = "x".repeat(5000);

    broker.block();
    try {
      // Together these are more than a socket's buffers take.
      List<CompletableFuture<Receipt>> held = topics.stream()
          .skip(1)
          .flatMap(topic -> numbers(8).stream().map(n -> topic.publishAsync(large)))
          .toList();
      patiently().until(() -> held.stream().allMatch(CompletableFuture::isDone));

      // Artemis goes on confirming until the producer's credit is spent.
      assertThat(CompletableFuture.runAsync(
              () -> numbers(1000).forEach(n -> topics.get(0).publish(small))))
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableOfType(ExecutionException.class)
          .withCauseInstanceOf(PublishException.class);
    } finally {
      broker.unblock();
    }
  }

  @OnBothBrokers
  void fortyDroppedConnectionsDeleteNothingAndLeaveTheBrokersOwnQueueEmpty(Stage stage)
      throws Exception {
    TestBroker broker = BROKERS.of(stage);
    Tidings bus = bus(stage);
    GroupQueue queue = bus.group("g", stage.channel());
    queue.create(stage.channel());
    List<String> texts = numbers(1000);
    bus.topic(stage.channel(), String.class).publishAll(texts);
    Set<String> accounted = ConcurrentHashMap.newKeySet();

    for (int drop = 0; drop < 40; drop++) {
      // Some die on their first message, and some once their window has grown.
      int lifetime = drop % 20 < 12 ? 0 : 20;
      try (FaultProxy proxy = broker.proxy();
          Tidings doomed = stage
              .builder(
                  "broker.username=" + User.APP.login(), "broker.password=" + User.APP.password())
              .url(proxy.url())
              .connect()) {
        CountDownLatch life = new CountDownLatch(lifetime + 1);
        CountDownLatch dropped = new CountDownLatch(1);
        doomed.topic(stage.channel(), String.class).subscribe("g", text -> {
          life.countDown();
          if (life.getCount() == 0) {
            dropped.await();
          } else {
            accounted.add(text);
          }
        });
        assertThat(life.await(1, TimeUnit.MINUTES)).isTrue();
        proxy.close();
        dropped.countDown();
      }
    }

    bus.topic(stage.channel(), String.class).subscribe("g", accounted::add);
    Set<String> parked = new HashSet<>();
    eventually(() -> {
      queue.deadLetters().forEach(letter -> parked.add(new String(letter.body(), UTF_8)));
      accounted.addAll(parked);
      assertThat(accounted).hasSameSizeAs(texts);
    });
    assertThat(parked).as("only those in hand at many a drop").hasSizeLessThan(20);
    assertThat(stage.closeLater(Foreigner.to(broker)).count("DLQ")).isLessThanOrEqualTo(0);
  }

  static final class Dawdler {
    public static void main(String[] args) {
      Tidings.connect()
          .topic(args[0], String.class)
          .subscribeWithDelivery("g", (text, delivery) -> {
            if (!delivery.redelivered() && text.equals("0")) {
              System.in.read();
            }
            System.out.println("handled " + text + (delivery.redelivered() ? " again" : ""));
          });
    }
  }

  /** Artemis has no such timeout. */
  @Test
  void subscriptionReopensAfterRabbitMqsConsumerTimeout() {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ)) {
      Tidings bus = bus(stage);
      bus.group("g", stage.channel()).create(stage.channel());
      bus.topic(stage.channel(), String.class).publishAll(numbers(5));

      ChildProcess service = Service.start(
          stage, Dawdler.class, "-Dtidings.broker.url=" + BROKERS.of(stage).url());

      assertThat(service.awaitLine("ERROR")).contains("group g on " + stage.channel(), "timed out");
      service.awaitLine("Receiving again");
      service.send("go on");
      service.awaitLine("handled 0 again");
      numbers(5).forEach(text -> service.awaitLine("handled " + text));
    }
  }
}
