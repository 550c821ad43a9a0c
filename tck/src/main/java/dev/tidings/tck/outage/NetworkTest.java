package dev.tidings.tck.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidings.Delivery;
import dev.tidings.Health;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Connections that break while the broker runs on. */
class NetworkTest {
  @Scenario
  void unconfirmedMessagesAreResentInOrderUnderTheirIds(Stage stage) {
    TextInbox inbox = new TextInbox();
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

  @Scenario
  void everyHostOfAListGetsItsTurn(Stage stage) {
    FaultProxy first = stage.proxy();
    FaultProxy second = stage.proxy();
    FaultProxy away = stage.proxy();
    away.close();
    String url = stage.urlThrough(away, first, second);
    Topic<String> topic = stage.bus("broker.url=" + url).topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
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

  @Scenario
  void failedPublishSaysWhetherItMayHaveBeenStored(Stage stage) {
    TextInbox inbox = new TextInbox();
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

  @Scenario
  void outageShowsInHealthAndLeavesABroadcastWithAGap(Stage stage) {
    FaultProxy proxy = stage.proxy();
    Tidings bus = stage.bus("broker.url=" + proxy.url());
    TextInbox group = new TextInbox();
    TextInbox listener = new TextInbox();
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
