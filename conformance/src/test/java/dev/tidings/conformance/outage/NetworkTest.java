package dev.tidings.conformance.outage;

import static dev.tidings.conformance.delivery.Inbox.numbers;
import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidings.Delivery;
import dev.tidings.Health;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.delivery.Inbox;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.FaultProxy;
import dev.tidings.conformance.rig.Ports;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Connections that break while the broker runs on. */
class NetworkTest {

  private static String shortHeartbeat(Stage stage) {
    return stage.kind() == BrokerKind.RABBITMQ ? "?heartbeat=1" : "?connectionTTL=2000";
  }

  @OnBothBrokers
  void unconfirmedMessagesAreResentInOrderUnderTheirIds(Stage stage) {
    Inbox inbox = new Inbox();
    stage.bus().topic(stage.channel(), String.class).subscribeWithDelivery("g", inbox);
    FaultProxy proxy = stage.proxy();
    Topic<String> topic =
        stage.bus("broker.url=" + proxy.url()).topic(stage.channel(), String.class);
    List<String> texts = numbers(3000);
    List<CompletableFuture<Receipt>> futures = new ArrayList<>();

    for (int round = 0; round < 3; round++) {
      int start = round * 1000;
      texts.subList(start, start + 500).forEach(text -> futures.add(topic.publishAsync(text)));
      futures.get(start).join();
      proxy.freeze();
      texts
          .subList(start + 500, start + 1000)
          .forEach(text -> futures.add(topic.publishAsync(text)));
      proxy.cut();
    }

    List<String> ids = futures.stream().map(future -> future.join().id()).toList();
    inbox.await(texts);
    assertThat(inbox.texts().stream().distinct()).isEqualTo(texts);
    assertThat(inbox.deliveries().stream().map(Delivery::id).distinct()).isEqualTo(ids);
  }

  @OnBothBrokers
  void halfOpenConnectionsAreNoticedAtBothEnds(Stage stage) {
    FaultProxy proxy = stage.proxy();
    Topic<String> topic = stage
        .bus("broker.url=" + proxy.url() + shortHeartbeat(stage))
        .topic(stage.channel(), String.class);
    Inbox inbox = new Inbox();
    topic.subscribeWithDelivery("g", inbox);
    topic.publish("before");
    inbox.await("before");

    proxy.freeze();
    stage.bus().topic(stage.channel(), String.class).publish("handed to the dead consumer");
    // More than the sockets and the broker's credit take, so that a write gets stuck.
    List<String> large =
        numbers(20).stream().map(text -> text + " ".repeat(1_000_000)).toList();
    topic.publishAll(large);

    inbox.await("handed to the dead consumer");
    eventually(
        () -> assertThat(inbox.texts().stream().map(String::strip)).containsAll(numbers(20)));
  }

  @OnBothBrokers
  void everyHostOfAListGetsItsTurn(Stage stage) {
    FaultProxy first = stage.proxy();
    FaultProxy second = stage.proxy();
    String url = stage.broker().urlThrough(Ports.free(), first.port(), second.port());
    Topic<String> topic = stage.bus("broker.url=" + url).topic(stage.channel(), String.class);
    Inbox inbox = new Inbox();
    topic.subscribeWithDelivery("g", inbox);
    assertThat(second.accepted()).isZero();

    first.close();
    topic.publish("through the second");
    inbox.await("through the second");

    first.accept();
    second.close();
    topic.publish("through the first");
    inbox.await("through the first");
  }

  /** A load balancer does this for a dead broker. */
  @OnBothBrokers
  void hostThatHangsUpIsPassedOverWithoutWaitingForATimeout(Stage stage) {
    FaultProxy balancer = stage.proxy();
    balancer.freezeAll();
    String patient = stage.kind() == BrokerKind.RABBITMQ ? "" : "?connectionTTL=3600000";
    String url = stage.broker().urlThrough(balancer.port(), stage.broker().port()) + patient;
    var connecting = CompletableFuture.supplyAsync(
        stage.builder("broker.url=" + url)::connect, task -> new Thread(task).start());
    patiently().until(() -> balancer.accepted() > 0);
    // Long enough for the client to be waiting for an answer.
    patiently().during(Duration.ofMillis(300)).until(() -> !connecting.isDone());

    balancer.cut();

    assertThat(stage.closeLater(connecting.join()).health().up()).isTrue();
  }

  @OnBothBrokers
  void failedPublishSaysWhetherItMayHaveBeenStored(Stage stage) {
    Inbox inbox = new Inbox();
    stage.bus().topic(stage.channel(), String.class).subscribeWithDelivery("g", inbox);
    FaultProxy proxy = stage.proxy();
    Tidings bus = stage.bus("broker.url=" + proxy.url(), "publish.timeout=700ms");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Callable<Receipt> probe = () -> topic.publish("probe");
    patiently().ignoreExceptions().until(probe, Objects::nonNull);

    proxy.freeze();
    PublishException unsure =
        catchThrowableOfType(PublishException.class, () -> topic.publish("unsure"));
    proxy.thaw();
    assertThat(unsure.mayHaveBeenStored()).isTrue();
    inbox.await("unsure");
    assertThat(inbox.deliveries()).map(Delivery::id).contains(unsure.id());

    proxy.close();
    patiently().until(() -> !bus.health().up());
    assertThat(topic.publishAsync("never sent"))
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .havingCause()
        .withMessageContaining("out of reach")
        .isInstanceOfSatisfying(
            PublishException.class, e -> assertThat(e.mayHaveBeenStored()).isFalse());
    proxy.accept();
    patiently().ignoreExceptions().until(() -> topic.publish("last"), Objects::nonNull);
    inbox.await("last");
    assertThat(inbox.texts()).doesNotContain("never sent");
  }

  @OnBothBrokers
  void outageShowsInHealthAndLeavesABroadcastWithAGap(Stage stage) {
    FaultProxy proxy = stage.proxy();
    Tidings bus = stage.bus("broker.url=" + proxy.url());
    Inbox group = new Inbox();
    Inbox listener = new Inbox();
    AtomicInteger gaps = new AtomicInteger();
    bus.topic(stage.channel(), String.class).subscribeWithDelivery("g", group);
    bus.topic(stage.channel(), String.class)
        .listenWithDelivery(listener)
        .onGap(gaps::incrementAndGet);
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);

    proxy.close();
    eventually(() -> {
      assertThat(bus.health().connections())
          .map(Health.Part::state)
          .containsExactly(Health.State.DOWN);
      assertThat(bus.health().subscriptions())
          .map(Health.Part::state)
          .containsExactly(Health.State.DOWN, Health.State.DOWN);
    });
    assertThat(bus.health().connections().get(0).detail()).contains(":" + proxy.port());
    topic.publish("meanwhile");
    proxy.accept();
    patiently().until(() -> bus.health().up() && gaps.get() > 0);
    topic.publishAll(List.of("first", "second"));

    group.await("meanwhile", "first", "second");
    listener.await("second");
    assertThat(listener.texts()).containsExactly("first", "second");
    assertThat(listener.deliveries()).map(Delivery::afterGap).containsExactly(true, false);
    assertThat(gaps).hasValue(1);
  }
}
