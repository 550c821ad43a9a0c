package dev.tidings.conformance.policy;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.BaseStage.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Slow;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RabbitMQ policies that remove queues or messages as time passes. */
@Slow
class ExpiryPolicyTest {
  private static final List<String> THREE = List.of("a", "b", "c");

  @AutoClose
  final Stage stage = new Stage(BrokerKind.RABBITMQ);

  private final String name = "tidings." + stage.channel() + ".g";

  private GroupQueue parkThree() {
    Tidings bus = stage.bus("retry.delays=none");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    topic.subscribe("g", text -> {
      throw new IllegalStateException("no");
    });
    topic.publishAll(THREE);
    GroupQueue group = bus.group("g", stage.channel());
    eventually(() -> assertThat(group.status().orElseThrow().deadLetters()).isEqualTo(3));
    return group;
  }

  @ParameterizedTest
  @ValueSource(strings = {"expires", "message-ttl"})
  void aRunningServiceKeepsItsDeadLetters(String limit) {
    stage.broker().setPolicy(name + ".*", limit, 12_000);
    GroupQueue group = parkThree();

    throughout(
        Duration.ofSeconds(35),
        () -> assertThat(group.status().orElseThrow().unseen())
            .noneMatch(text -> text.contains("vanished")));

    patiently()
        .ignoreException(TidingsException.class)
        .untilAsserted(() -> assertThat(Letters.texts(group.deadLetters()))
            .containsExactlyInAnyOrderElementsOf(THREE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"expires", "message-ttl"})
  void theirLossWhileNoServiceRunsIsReportedUntilItIsAcknowledged(String limit) {
    stage.broker().setPolicy(name + ".*", limit, 12_000);
    parkThree();
    stage.close();
    GroupQueue group = stage.bus().group("g", stage.channel());

    eventually(() -> assertThat(group.status().orElseThrow().unseen())
        .anyMatch(text -> text.contains("dead letters have vanished")));
    assertThat(group.status().orElseThrow().drained()).isFalse();

    assertThat(group.deadLetters().discard()).isZero();
    assertThat(group.status().orElseThrow().drained()).isTrue();
  }

  @Test
  void aRemovalThatWasCutOffDoesNotHideTheirLoss() {
    stage.broker().setPolicy(name + ".*", "message-ttl", 15_000);
    parkThree();
    stage.close();
    var proxy = stage.proxy();
    GroupQueue cutOff =
        stage.bus("broker.url=" + proxy.url(), "connect.timeout=1s").group("g", stage.channel());

    assertThatThrownBy(() ->
            cutOff.deadLetters().atRate(1).onProgress(progress -> proxy.cut()).discard())
        .isInstanceOf(TidingsException.class);

    GroupQueue group = stage.bus().group("g", stage.channel());
    eventually(() -> assertThat(group.status().orElseThrow().unseen())
        .anyMatch(text -> text.contains("dead letters have vanished")));
  }

  @Test
  void aRetryQueueDoesNotExpireUnderAWaitingRetry() {
    stage.broker().setPolicy(name + "*", "expires", 75_000);
    Topic<String> topic = stage.bus("retry.delays=30s").topic(stage.channel(), String.class);
    Inbox<Integer> attempts = new Inbox<>();
    topic.subscribeWithDelivery("g", (text, delivery) -> {
      attempts.add(delivery.attempt());
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("not yet");
      }
    });
    throughout(Duration.ofSeconds(55), () -> assertThat(attempts.now()).isEmpty());

    topic.publish("waits past the queue's time");

    assertThat(attempts.await(2)).containsExactly(1, 2);
  }
}
