package dev.tidings.conformance.artemis;

import static dev.tidings.conformance.stage.Stage.eventually;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetters;
import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Service;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.junit.jupiter.api.Test;

/** Only Artemis carries messages that are larger than a service's heap. */
class HugeMessageTest {
  /** A foreign message whose body is one piece, repeated. */
  private record Huge(String id, byte type, int megabytes) {
    InputStream body() {
      byte[] piece = new byte[1_000_000];
      List<InputStream> parts = new ArrayList<>();
      if (type == Message.TEXT_TYPE) {
        piece = "aé東😀".repeat(100_000).getBytes(UTF_16LE);
        parts.add(new ByteArrayInputStream(ByteBuffer.allocate(5)
            .put((byte) 1)
            .putInt(megabytes * piece.length)
            .array()));
      } else {
        new Random(megabytes).nextBytes(piece);
      }
      for (int i = 0; i < megabytes; i++) {
        parts.add(new ByteArrayInputStream(piece));
      }
      return new SequenceInputStream(Collections.enumeration(parts));
    }

    String fingerprint() throws Exception {
      CheckedOutputStream sum = summing();
      body().transferTo(sum);
      return id + " " + type + " " + sum.getChecksum().getValue();
    }
  }

  private static final List<Huge> HUGE = List.of(
      new Huge("bytes-40", Message.BYTES_TYPE, 40),
      new Huge("bytes-150", Message.BYTES_TYPE, 150),
      new Huge("text-150", Message.TEXT_TYPE, 150));

  /** Runs the group, and carries out the commands on its standard input. */
  public static class SmallService {
    public static void main(String[] args) throws Exception {
      Tidings bus = Tidings.builder().connect();
      bus.history(args[0]).keep(Duration.ofDays(1));
      bus.topic(args[0], String.class).subscribe("g", text -> System.out.println("got " + text));
      DeadLetters letters = bus.group("g", args[0]).deadLetters();
      System.out.println("ready");
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        List<Object> answer = new ArrayList<>();
        switch (line) {
          case "list" -> letters.forEach(letter -> answer.add(letter.id() + " " + letter.cause()));
          case "redrive" -> answer.add(letters.redrive());
          case "discard one" -> answer.add(letters.withId("bytes-40").discard());
          case "discard all" -> answer.add(letters.discard());
          default ->
            bus.replay(args[0]).forEach(String.class, (text, delivery) -> answer.add(text));
        }
        System.out.println(line + ": " + answer);
      }
    }
  }

  @Test
  void messageLargerThanTheHeapIsParkedWholeAndCanBeWorkedOn() throws Exception {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      int port = stage.ownBroker(Options.defaults()).port();
      String channel = stage.channel();
      ChildProcess service =
          Service.start(stage, SmallService.class, "-Xmx128m", "-XX:+ExitOnOutOfMemoryError");
      service.awaitLine("ready");
      ClientSession session = stage
          .closeLater(ActiveMQClient.createServerLocator("tcp://127.0.0.1:" + port))
          .createSessionFactory()
          .createSession()
          .start();
      List<String> sent = new ArrayList<>();
      for (Huge huge : HUGE) {
        ClientMessage message = session.createMessage(huge.type(), true);
        message.putStringProperty("ce_id", huge.id()).putStringProperty("ce_topic", channel);
        message.putStringProperty("ce_type", "tidings.text").setBodyInputStream(huge.body());
        session.createProducer(channel).send(message);
        sent.add(huge.fingerprint());
      }
      Tidings bus = stage.bus();
      GroupQueue group = bus.group("g", channel);
      bus.topic(channel, String.class).publish("the next one");

      service.awaitLine("got the next one");
      awaitDeadLetters(group, 3);
      assertThat(ask(service, "list"))
          .contains("bytes-40 too-large", "bytes-150 too-large", "text-150 too-large");
      assertThat(ask(service, "replay")).isEqualTo("[the next one]");
      assertThat(ask(service, "redrive")).isEqualTo("[3]");
      awaitDeadLetters(group, 3);
      assertThat(fingerprints(session, "tidings." + channel + ".g.dead"))
          .containsExactlyInAnyOrderElementsOf(sent);
      assertThat(ask(service, "discard one")).isEqualTo("[1]");
      assertThat(ask(service, "discard all")).isEqualTo("[2]");
      awaitDeadLetters(group, 0);
    }
  }

  private static void awaitDeadLetters(GroupQueue group, int count) {
    eventually(
        () -> assertThat(group.status()).contains(new GroupQueue.Status(0, count, 1, List.of())));
  }

  private static String ask(ChildProcess service, String command) {
    service.send(command);
    return service.awaitLine(command + ": [").substring(command.length() + 2);
  }

  private static List<String> fingerprints(ClientSession session, String queue) throws Exception {
    List<String> found = new ArrayList<>();
    try (ClientConsumer browser = session.createConsumer(queue, true)) {
      while (found.size() < HUGE.size()) {
        ClientMessage message = browser.receive(60_000);
        CheckedOutputStream sum = summing();
        message.saveToOutputStream(sum);
        found.add(message.getStringProperty("ce_id") + " " + message.getType() + " "
            + sum.getChecksum().getValue());
      }
    }
    return found;
  }

  private static CheckedOutputStream summing() {
    return new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
  }
}
