package dev.tidings.conformance.artemis;

import static dev.tidings.conformance.stage.Stage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetters;
import dev.tidings.GroupQueue;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.User;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Sender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Artemis cannot convert an AMQP 1.0 timestamp property, and removes the consumer that meets one.
 */
class UnconvertibleTest {
  private static final String CHANNEL = "mixed";
  private static final List<String> HEALTHY =
      IntStream.range(0, 20).mapToObj(n -> "healthy-" + n).toList();

  private final Stage stage = new Stage(BrokerKind.ARTEMIS);
  private Tidings bus;
  private GroupQueue group;
  private Sender amqp;

  @Subscriber(group = "g", ordered = true)
  record InOrder() {
    @Subscribe(topic = CHANNEL)
    void on(String text) {
      System.out.println(text);
    }
  }

  /** Prints what it handles, and its log. */
  public static class Printer {
    public static void main(String[] args) throws InterruptedException {
      Tidings bus = Tidings.builder().connect();
      if (Boolean.getBoolean("ordered")) {
        bus.subscribe(new InOrder());
      } else {
        bus.topic(CHANNEL, String.class).subscribe("g", System.out::println);
      }
      Thread.currentThread().join();
    }
  }

  /** The broker is the test's own, since its DLQ is left with messages that nobody can read. */
  @BeforeEach
  void connect() throws Exception {
    int port = stage.ownBroker(Options.defaults().withUsers()).port();
    bus = stage.bus();
    group = bus.group("g", CHANNEL);
    bus.history(CHANNEL).keep(Duration.ofDays(1));
    var login = new ConnectionOptions().user(User.ADMIN.login()).password(User.ADMIN.password());
    amqp = stage.closeLater(Client.create()).connect("127.0.0.1", port, login).openSender(CHANNEL);
  }

  @AfterEach
  void close() {
    stage.close();
  }

  private void sendAmqp(String id, Object time) throws Exception {
    Message<byte[]> message = Message.create(id.getBytes(UTF_8))
        .durable(true)
        .property("cloudEvents:id", id)
        .property("cloudEvents:type", "tidings.text")
        .property("cloudEvents:topic", CHANNEL)
        .property("cloudEvents:time", time);
    amqp.send(message).awaitAccepted();
  }

  /** Half of the healthy messages are AMQP 1.0 too. */
  @SuppressWarnings("JavaUtilDate")
  private void sendInTurn() throws Exception {
    for (int n = 0; n < HEALTHY.size(); n++) {
      sendAmqp("bad-" + n, new Date());
      if (n % 2 == 0) {
        sendAmqp(HEALTHY.get(n), "2026-03-01T09:15:00Z");
      } else {
        bus.topic(CHANNEL, String.class).publish(HEALTHY.get(n));
      }
    }
  }

  private void awaitDeadLetters(int count) {
    eventually(() -> assertThat(group.status().orElseThrow())
        .extracting(GroupQueue.Status::backlog, GroupQueue.Status::deadLetters)
        .containsExactly(0L, (long) count));
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, true", "false, false"})
  void healthyMessagesAreHandledAndTheOthersCountedAsDeadLetters(boolean ordered, boolean backlog)
      throws Exception {
    if (ordered) {
      group.createOrdered(CHANNEL);
    } else {
      group.create(CHANNEL);
    }
    if (backlog) {
      sendInTurn();
    }

    ChildProcess service = Service.start(
        stage,
        Printer.class,
        "-Dordered=" + ordered,
        "-Dtidings.broker.url=" + stage.broker().url(User.APP),
        "-Dorg.slf4j.simpleLogger.logFile=System.out");
    if (!backlog) {
      eventually(() -> assertThat(group.status().orElseThrow().consumers()).isOne());
      sendInTurn();
    }

    awaitDeadLetters(20);
    eventually(() -> assertThat(service.lines()).containsAll(HEALTHY));
    assertThat(service.output()).contains("cannot convert", "AMQP 1.0 message with a timestamp");
    List<String> replayed = new ArrayList<>();
    bus.replay(CHANNEL).forEach(String.class, (text, delivery) -> replayed.add(text));
    assertThat(replayed).isEqualTo(HEALTHY);
  }

  @Test
  void deadLettersBetweenThemCanBeWorkedOn() throws Exception {
    group.create(CHANNEL);
    sendInTurn();
    haveTheBrokerParkEverything();
    GroupQueue withoutManagement =
        stage.bus("broker.url=" + stage.broker().url(User.APP)).group("g", CHANNEL);
    DeadLetters letters = withoutManagement.deadLetters();

    List<String> listed = new ArrayList<>();
    letters.forEach(letter -> listed.add(new String(letter.body(), UTF_8)));
    assertThat(listed).containsExactlyInAnyOrderElementsOf(HEALTHY);
    assertThat(withoutManagement.status().orElseThrow().deadLetters()).isEqualTo(20);
    assertThat(letters.withId("healthy-0", "healthy-18").discard()).isEqualTo(2);
    assertThat(letters.redrive()).isEqualTo(18);
    assertThat(group.status()).contains(new GroupQueue.Status(18, 20, 0, List.of()));

    group.delete(true);
    assertThat(stage.foreigner().count("DLQ")).isZero();
  }

  /** A plain consumer is removed again and again, and takes the healthy messages with it. */
  private void haveTheBrokerParkEverything() throws Exception {
    var session = stage
        .closeLater(ActiveMQClient.createServerLocator(
            "tcp://127.0.0.1:" + stage.broker().port()))
        .createSessionFactory()
        .createSession(User.ADMIN.login(), User.ADMIN.password(), false, true, true, false, 0)
        .start();
    while (group.status().orElseThrow().backlog() > 0) {
      var consumer = session.createConsumer("tidings." + CHANNEL + ".g");
      eventually(() -> assertThat(consumer.isClosed()).isTrue());
    }
    awaitDeadLetters(40);
  }
}
