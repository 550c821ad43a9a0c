package dev.tidings.conformance.outage;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Connections that break while the broker runs on. */
class NetworkTest {
  private static String shortHeartbeat(Stage stage) {
    return stage.kind() == BrokerKind.RABBITMQ ? "?heartbeat=1" : "?connectionTTL=2000";
  }

  @OnBothBrokers
  void halfOpenConnectionsAreNoticedAtBothEnds(Stage stage) {
    FaultProxy proxy = stage.proxy();
    Topic<String> topic = stage
        .bus("broker.url=" + proxy.url() + shortHeartbeat(stage))
        .topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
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
}
