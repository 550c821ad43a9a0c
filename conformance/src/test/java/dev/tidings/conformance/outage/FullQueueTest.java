package dev.tidings.conformance.outage;

import static dev.tidings.conformance.outage.FullBrokerTest.publishUntilItFails;
import static dev.tidings.conformance.outage.FullBrokerTest.stalled;
import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.PublishException;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** RabbitMQ rejects a publish that one queue refuses, though the other queues took it. */
class FullQueueTest {
  @Test
  void oneFullQueueCostsOtherGroupsFewRepeatsAndIsNamedAsTheCause() {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ)) {
      String full = "tidings." + stage.channel() + ".offline";
      stage.broker().setPolicy(full, "max-length", 5);
      Tidings bus = stage.bus();
      Topic<String> topic = bus.topic(stage.channel(), String.class);
      bus.group("offline", stage.channel()).create(stage.channel());
      publishUntilItFails(topic);
      TextInbox healthy = new TextInbox();
      stage.bus().topic(stage.channel(), String.class).subscribeWithDelivery("g", healthy);

      var futures = numbers(200).stream().map(topic::publishAsync).toList();

      assertThat(futures)
          .allSatisfy(future -> assertThat(future)
              .failsWithin(Duration.ofMinutes(1))
              .withThrowableThat()
              .havingCause()
              .isInstanceOf(PublishException.class)
              .withMessageContainingAll("queue", "full"));
      assertThat(stalled(bus))
          .singleElement()
          .satisfies(part -> assertThat(part.detail()).contains("full"));
      stage.broker().setPolicy(full, "max-length", 1_000_000);
      patiently().ignoreExceptions().until(() -> topic.publish("last"), Objects::nonNull);
      healthy.await("last");
      List<String> texts = healthy.texts();
      assertThat(numbers(200))
          .allSatisfy(
              text -> assertThat(Collections.frequency(texts, text)).isLessThanOrEqualTo(4));
      eventually(() -> assertThat(stalled(bus)).isEmpty());
    }
  }
}
