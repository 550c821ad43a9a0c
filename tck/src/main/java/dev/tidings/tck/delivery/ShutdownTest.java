package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Delivery;
import dev.tidings.PublishException;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

class ShutdownTest {

  /** Each handler goes on only once the JVM has been exiting for a while. */
  static final class Lingering {
    public static void main(String[] args) {
      CountDownLatch exiting = new CountDownLatch(1);
      Runtime.getRuntime().addShutdownHook(new Thread(exiting::countDown));
      Tidings bus = Tidings.connect();
      Topic<String> results = bus.topic(args[0] + ".result", String.class);
      bus.topic(args[0] + ".job", String.class).subscribe("g", text -> {
        System.out.println("started " + text);
        exiting.await();
        Thread.sleep(1000);
        var unused = results.publishAsync(text);
      });
    }
  }

  @Scenario
  void sigtermLetsRunningHandlersFinishAndLeavesTheRestUntouched(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> jobs = bus.topic(stage.channel() + ".job", String.class);
    TextInbox results = new TextInbox();
    bus.topic(stage.channel() + ".result", String.class).subscribeWithDelivery("results", results);
    bus.group("g", stage.channel()).create(stage.channel() + ".job");
    jobs.publishAll(numbers(50));
    ChildProcess service =
        Service.start(stage, Lingering.class, "-Dtidings.groups.g.concurrency=4");
    service.awaitAfter("started ", 4);

    service.terminate();

    assertThat(service.awaitExit(Duration.ofMinutes(1))).isEqualTo(143);
    List<String> started = service.after("started ");
    assertThat(started).hasSize(4);
    results.await(started);
    TextInbox successor = new TextInbox();
    jobs.subscribeWithDelivery("g", successor);
    List<String> rest =
        numbers(50).stream().filter(text -> !started.contains(text)).toList();
    successor.await(rest);
    assertThat(successor.texts()).hasSameSizeAs(rest);
    assertThat(successor.deliveries()).map(Delivery::attempt).containsOnly(1);
  }

  @Scenario
  void closeWaitsForConfirmationsAndLaterPublishesFail(Stage stage) {
    TextInbox inbox = new TextInbox();
    stage.bus().topic(stage.channel(), String.class).subscribeWithDelivery("g", inbox);
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    var futures = numbers(1000).stream().map(topic::publishAsync).toList();

    bus.close();

    assertThat(futures).allSatisfy(future -> assertThat(future).isCompleted());
    inbox.await(numbers(1000));
    assertThat(bus.health().up()).isFalse();
    assertThatThrownBy(() -> topic.publish("late")).hasMessageContainingAll("not stored", "closed");
    assertThat(topic.publishAsync("late"))
        .failsWithin(Duration.ofSeconds(10))
        .withThrowableThat()
        .withCauseInstanceOf(PublishException.class);
  }

  @Scenario
  void closeThrowsIfAPublishStayedUnconfirmed(Stage stage) {
    FaultProxy proxy = stage.proxy();
    Tidings bus =
        stage.bus("broker.url=" + proxy.url(), "close.timeout=300ms", "publish.timeout=1h");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    topic.publish("confirmed");
    proxy.freezeAll();
    CompletableFuture<Receipt> future = topic.publishAsync("stuck", PublishOptions.id("id-7"));

    assertThatThrownBy(bus::close)
        .isInstanceOf(TidingsException.class)
        .hasMessageContainingAll("1 publish", "id-7", "may have been stored");
    assertThat(future).isCompletedExceptionally();
  }

  @Scenario
  void closeInterruptsAStuckHandlerAndItsMessageKeepsItsAttempts(Stage stage) {
    Tidings bus = stage.bus("close.timeout=300ms", "retry.delays=none");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    TextInbox stuck = new TextInbox();
    Subscription subscription = topic.subscribeWithDelivery("g", (text, delivery) -> {
      stuck.handle(text, delivery);
      new CountDownLatch(1).await();
    });
    topic.publish("endless");
    stuck.await("endless");

    bus.close();

    eventually(() -> assertThat(subscription.counts().failed()).isOne());
    TextInbox successor = new TextInbox();
    stage.bus().topic(stage.channel(), String.class).subscribeWithDelivery("g", successor);
    successor.await("endless");
    assertThat(successor.deliveries()).map(Delivery::attempt).containsExactly(1);
  }

  @Scenario
  void handlerMayCloseItsOwnBus(Stage stage) {
    Tidings bus = stage.bus("close.timeout=1h");
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    bus.topic(stage.channel(), String.class).subscribe("g", text -> bus.close());

    topic.publishAll(List.of("stop", "next"));

    patiently().until(() -> !bus.health().up());
    TextInbox successor = new TextInbox();
    topic.subscribeWithDelivery("g", successor);
    successor.await("next");
    assertThat(successor.texts()).containsExactly("next");
  }
}
