package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.DeadLetter;
import dev.tidings.Delivery;
import dev.tidings.GroupQueue;
import dev.tidings.Receipt;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Letters;
import dev.tidings.tck.support.Step;
import dev.tidings.tck.support.TextInbox;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;

/** Dead letters in which the broker or its own client has a part. */
class ParkingTest {
  @Subscriber(group = "g")
  static final class Billing {
    @Subscribe(topic = "parking-whole.#")
    void charge(Step step) {
      if (!step.key().equals("known")) {
        throw new IllegalStateException(
            "no account " + step.key(), new IOException("ledger is away"));
      }
    }
  }

  @OnBothBrokers
  void deadLetterKeepsTheOriginalAndSaysWhatHappened(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    Subscription subscription = bus.subscribe(new Billing());
    Foreigner producer = stage.foreigner();
    Map<String, Object> headers = producer.event("parking-whole.eu", "delivery.step", "1.0");
    headers.put("tenant", "Zoë 東京");
    String body = "{ \"number\":7,\r\n\t\"key\" : \"\\u0041\", \"extra\": 1.50 }\n";
    Instant start = Instant.now();

    producer.send("parking-whole", "parking-whole.eu", Raw.of(headers, body));

    eventually(() -> assertThat(subscription.counts().deadLettered()).isOne());
    DeadLetter letter =
        Letters.of(bus.group("g", "parking-whole").deadLetters()).get(0);
    assertThat(Letters.text(letter)).isEqualTo(body);
    assertThat(letter.headers()).isEqualTo(Map.of("tenant", "Zoë 東京"));
    assertThat(letter)
        .extracting(
            DeadLetter::id,
            DeadLetter::topic,
            DeadLetter::type,
            DeadLetter::version,
            DeadLetter::source)
        .containsExactly(
            headers.get(producer.prefix() + "id"),
            "parking-whole.eu",
            "delivery.step",
            "1.0",
            "foreigner");
    assertThat(letter.cause()).isEqualTo("java.lang.IllegalStateException");
    assertThat(letter.reason()).contains("no account A");
    assertThat(letter.handler()).isEqualTo("Billing.charge(Step)");
    assertThat(letter.stackTrace()).contains("ledger is away", "Billing.charge");
    assertThat(letter.attempts()).isEqualTo(3);
    assertThat(letter.failedAt()).isBetween(start, Instant.now());
  }

  @OnBothBrokers
  void messagePastTheBrokersOwnDeliveryLimitShowsAmongTheDeadLetters(Stage stage) throws Exception {
    Tidings bus = stage.bus("broker.url=" + stage.broker().url(User.APP));
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    String name = "tidings." + stage.channel() + ".g";
    if (stage.kind() == BrokerKind.RABBITMQ) {
      stage.broker().setPolicy(name, "delivery-limit", 9);
    }
    GroupQueue queue = bus.group("g", stage.channel());
    queue.create(stage.channel());
    GroupQueue neighbour = bus.group("neighbour", stage.channel());
    neighbour.create(stage.channel());
    Receipt receipt = topic.publish("worn out");

    // As often as a stock Artemis allows, and RabbitMQ under that policy.
    takeAndGiveBack(stage, name, 10);

    TextInbox inbox = new TextInbox();
    topic.subscribeWithDelivery("g", inbox);
    eventually(() -> assertThat(Letters.of(queue.deadLetters()))
        .extracting(DeadLetter::id, Letters::text, DeadLetter::cause)
        .containsExactly(tuple(receipt.id(), "worn out", "delivery-limit")));
    eventually(() -> assertThat(queue.status().orElseThrow().deadLetters()).isOne());
    assertThat(neighbour.deadLetters().count()).isZero();
    assertThat(queue.deadLetters().redrive()).isOne();
    inbox.await("worn out");
    assertThat(queue.deadLetters().count()).isZero();
  }

  /** Artemis would park it by its own limit. */
  @Test
  void messageThatAnotherClientGaveBackManyTimesIsHandled() throws Exception {
    try (Stage stage = new Stage(BrokerKind.RABBITMQ)) {
      Tidings bus = stage.bus();
      Topic<String> topic = bus.topic(stage.channel(), String.class);
      GroupQueue queue = bus.group("g", stage.channel());
      queue.create(stage.channel());
      topic.publish("well travelled");
      takeAndGiveBack(stage, "tidings." + stage.channel() + ".g", 25);

      TextInbox inbox = new TextInbox();
      Subscription subscription = topic.subscribeWithDelivery("g", inbox);

      patiently()
          .until(() -> subscription.counts().handled() + subscription.counts().deadLettered() > 0);
      assertThat(inbox.texts()).containsExactly("well travelled");
      assertThat(inbox.deliveries()).map(Delivery::attempt).containsExactly(1);
      assertThat(queue.deadLetters().count()).isZero();
    }
  }

  private static void takeAndGiveBack(Stage stage, String queue, int times) throws Exception {
    if (stage.kind() == BrokerKind.ARTEMIS) {
      try (var factory =
              new ActiveMQConnectionFactory("tcp://127.0.0.1:" + stage.broker().port());
          JMSContext jms = factory.createContext(
              User.APP.login(), User.APP.password(), JMSContext.SESSION_TRANSACTED)) {
        var consumer = jms.createConsumer(jms.createTopic(stage.channel() + "::" + queue));
        for (int i = 0; i < times; i++) {
          assertThat(consumer.receive(60_000)).isNotNull();
          jms.rollback();
        }
      }
      return;
    }
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(stage.broker().url());
    try (var connection = factory.newConnection();
        var amqp = connection.createChannel()) {
      for (int i = 0; i < times; i++) {
        var got = patiently().until(() -> amqp.basicGet(queue, false), Objects::nonNull);
        amqp.basicReject(got.getEnvelope().getDeliveryTag(), true);
      }
    }
  }
}
