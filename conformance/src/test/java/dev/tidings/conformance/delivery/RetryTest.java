package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.DeadLetter;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Letters;
import java.io.IOException;

class RetryTest {
  @OnBothBrokers
  void deletedRetryAndDeadLetterQueuesAreDeclaredAgain(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", text -> {
      throw new IOException(text);
    });
    topic.publish("before");
    eventually(() -> assertThat(subscription.counts().deadLettered()).isOne());

    Foreigner operator = stage.foreigner();
    String queue = "tidings." + stage.channel() + ".g";
    operator.deleteQueue(queue + ".dead");
    if (stage.kind() == BrokerKind.RABBITMQ) {
      // Artemis holds retries in the group's own queue.
      assertThat(operator.count(queue + ".retry.100ms")).isZero();
      operator.deleteQueue(queue + ".retry.100ms");
      operator.deleteQueue(queue + ".parked");
    }
    topic.publish("after");

    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(2));
    assertThat(Letters.of(bus.group("g", stage.channel()).deadLetters()))
        .extracting(Letters::text, DeadLetter::attempts)
        .containsExactly(tuple("after", 3));
  }
}
