package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.delivery.Inbox.numbers;
import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.DeadLetter;
import dev.tidings.GroupQueue;
import dev.tidings.Receipt;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.ChildProcess;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** How a message becomes a dead letter. */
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

  /** An exception whose own methods fail. */
  private static final class Treacherous extends Exception {
    private final transient Runnable trick;

    Treacherous(Runnable trick) {
      this.trick = trick;
    }

    @Override
    public String getMessage() {
      trick.run();
      return "unreached";
    }

    @Override
    public synchronized Throwable getCause() {
      trick.run();
      return null;
    }
  }

  @OnBothBrokers
  void parkingSurvivesWhateverIsThrown(Stage stage) {
    Exception loop = new Exception("loop");
    loop.initCause(new Exception("back", loop));
    Map<String, Throwable> thrown = Map.of(
        "huge", new IOException("東".repeat(1_000_000)),
        "odd", new IOException("nul \0, half a pair \ud83d,\r\n"),
        "silent", new NullPointerException(),
        "loop", loop,
        "error", new StackOverflowError(),
        "interrupted", new InterruptedException(),
        "throwing",
            new Treacherous(() -> {
              throw new IllegalStateException();
            }),
        "unlinked",
            new Treacherous(() -> {
              throw new NoClassDefFoundError("com/example/Messages");
            }));
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Subscription subscription = topic.subscribe("g", text -> {
      Thread.currentThread().interrupt();
      if (thrown.get(text) instanceof Error error) {
        throw error;
      }
      throw (Exception) thrown.get(text);
    });

    topic.publishAll(List.copyOf(thrown.keySet()));

    eventually(() -> assertThat(subscription.counts().deadLettered()).isEqualTo(thrown.size()));
    List<DeadLetter> letters = Letters.of(bus.group("g", stage.channel()).deadLetters());
    assertThat(letters)
        .extracting(Letters::text)
        .containsExactlyInAnyOrderElementsOf(thrown.keySet());
    assertThat(letters).allSatisfy(letter -> {
      assertThat(letter.cause())
          .isEqualTo(thrown.get(Letters.text(letter)).getClass().getName());
      assertThat(letter.attempts()).isEqualTo(3);
    });
  }

  static final class Fragile {
    public static void main(String[] args) {
      Tidings.connect().topic(args[0], String.class).subscribe("g", text -> {
        if (text.equals("poison")) {
          Runtime.getRuntime().halt(9);
        }
        System.out.println("handled " + text);
      });
    }
  }

  @OnBothBrokers
  void messageThatKillsItsProcessIsParkedAndItsNeighboursAreHandled(Stage stage) {
    Tidings bus = stage.bus();
    GroupQueue queue = bus.group("g", stage.channel());
    queue.create(stage.channel());
    List<String> texts = new ArrayList<>(numbers(200));
    texts.add(100, "poison");
    bus.topic(stage.channel(), String.class).publishAll(texts);

    Set<String> lines = new HashSet<>();
    List<String> wanted = numbers(200).stream().map(text -> "handled " + text).toList();
    BooleanSupplier done =
        () -> lines.containsAll(wanted) && queue.deadLetters().count() > 0;
    for (int life = 1; !done.getAsBoolean(); life++) {
      assertThat(life).as("lives of the service").isLessThan(10);
      ChildProcess service = Service.start(stage, Fragile.class);
      patiently().until(() -> {
        lines.addAll(service.lines());
        return !service.isAlive() || done.getAsBoolean();
      });
    }

    assertThat(Letters.of(queue.deadLetters()))
        .extracting(Letters::text, DeadLetter::cause)
        .containsExactly(tuple("poison", "delivery-limit"));
  }

  @OnBothBrokers
  void messagePastTheBrokersOwnDeliveryLimitShowsAmongTheDeadLetters(Stage stage) throws Exception {
    Tidings bus = stage.bus("broker.url=" + stage.broker().url(User.APP));
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    GroupQueue queue = bus.group("g", stage.channel());
    queue.create(stage.channel());
    GroupQueue neighbour = bus.group("neighbour", stage.channel());
    neighbour.create(stage.channel());
    Receipt receipt = topic.publish("worn out");

    takeAndGiveBackPastTheLimit(stage, "tidings." + stage.channel() + ".g");

    Inbox inbox = new Inbox();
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

  /** A stock Artemis gives up after 10 deliveries, and a stock RabbitMQ after 21. */
  private static void takeAndGiveBackPastTheLimit(Stage stage, String queue) throws Exception {
    if (stage.kind() == BrokerKind.ARTEMIS) {
      try (var factory =
              new ActiveMQConnectionFactory("tcp://127.0.0.1:" + stage.broker().port());
          JMSContext jms = factory.createContext(
              User.APP.login(), User.APP.password(), JMSContext.SESSION_TRANSACTED)) {
        var consumer = jms.createConsumer(jms.createTopic(stage.channel() + "::" + queue));
        for (int i = 0; i < 10; i++) {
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
      for (int i = 0; i < 25; i++) {
        var got = patiently().until(() -> amqp.basicGet(queue, false), Objects::nonNull);
        amqp.basicReject(got.getEnvelope().getDeliveryTag(), true);
      }
    }
  }
}
