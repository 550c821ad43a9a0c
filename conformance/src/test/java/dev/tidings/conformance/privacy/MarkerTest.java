package dev.tidings.conformance.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidings.DeadLetter;
import dev.tidings.Publish;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.database.Postgres;
import dev.tidings.conformance.metrics.Spans;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Json;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import dev.tidings.micrometer.TidingsMetrics;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Service;
import dev.tidings.tck.support.TextInbox;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;

/** A value is planted in payloads that fail in every way, and must show nowhere. */
class MarkerTest {
  private static final String MARKER = "8675309421";
  private static final String HEX = HexFormat.of().formatHex(MARKER.getBytes(UTF_8));

  /** Each fails in another step of reading, or with another library's text. */
  private static final List<String> BODIES = Stream.of(
          "x@",
          "{'name': 'a'} @",
          "{'name': 'a@",
          "{'name': 1@x}",
          "{'name': @}",
          "{'name': 'a', 'nationalId': 'x@'}",
          "{'nationalId': '@'}",
          "['@']",
          "{'name': 'a', 'age': @}",
          "{'name': 'a', 'age': @e99999999999}",
          "{'name': 'a', 'born': '@'}",
          "{'name': 'a', 'kind': '@'}",
          "{'name': 'a', 'account': '@'}",
          "{'name': 'a', 'code': '@@@@@x'}",
          "{'name': 'a', 'pet': {'species': '@'}}",
          "{'name': 'refused @'}",
          "{'name': 'fails', 'nationalId': '@'}",
          "{'name': 'hangs', 'nationalId': '@'}",
          "[".repeat(300) + "'@'")
      .map(body -> body.replace('\'', '"').replace("@", MARKER))
      .toList();

  @Publisher(outbox = true)
  interface Registry {
    @Publish(topic = "${channel}")
    void add(Person person);
  }

  /** Prints all that it learns from Tidings, beside the log. */
  static final class Exposed {
    public static void main(String[] args) throws Exception {
      String channel = args[0];
      Transactions transactions =
          Transactions.on(new DriverManagerDataSource(System.getProperty("database")));
      var meters = new SimpleMeterRegistry();
      Spans spans = new Spans();
      Tidings bus = Tidings.builder()
          .placeholders(key -> channel)
          .set("retry.delays", "50ms")
          .set("handler.timeout", "500ms")
          .extension(spans.tracing)
          .extension(new TidingsMetrics(meters))
          .extension(new JdbcOutbox(transactions))
          .connect();
      bus.history(channel).keep(Duration.ofHours(1));
      Topic<Person> people = bus.topic(channel, Person.class);
      Topic.Handler<Person> handler = person -> {
        if (person.name().equals("hangs")) {
          new CountDownLatch(1).await();
        }
        throw new IllegalStateException("no");
      };
      people.listen(handler);
      people.subscribe("g", handler);
      System.out.println("ready");

      Topic<JsonNode> trees = bus.topic(channel, "privacy.person:1.0");
      show(() -> people.publish(Person.of("a", "x" + MARKER)));
      show(() -> people.publishAll(List.of(Person.of("a", "x" + MARKER))));
      show(() -> trees.publish(Json.parse("{\"name\": \"a\", \"other\": " + MARKER + "}")));
      show(() ->
          bus.topic(channel + ".{name}", Person.class).publish(Person.of(MARKER.repeat(30), null)));
      show(
          () -> bus.topic(channel + ".{nationalId}", Person.class).publish(Person.of("a", MARKER)));
      show(() -> people.publish(Person.of(MARKER.repeat(1_700_000), null)));
      show(() -> transactions.run(connection -> {
        connection.createStatement().execute("ALTER TABLE tidings_outbox ADD CHECK (seq < 0)");
        bus.publisher(Registry.class).add(Person.of(MARKER, MARKER));
      }));
      for (DeadLetter letter : Inbox.deadLetters(bus.group("g", channel), 2 * BODIES.size())) {
        System.out.println(
            "letter " + letter.cause() + " " + letter + letter.reason() + letter.stackTrace());
      }
      show(() -> bus.replay(channel).forEach(Person.class, (person, delivery) -> {
        throw new IllegalStateException("no");
      }));
      System.out.println(bus.health());
      bus.close();
      spans.ended.forEach(span -> System.out.println("span " + span));
      System.out.println(meters.getMetersAsString());
    }

    private static void show(ThrowingCallable failing) {
      System.out.println("failure");
      catchThrowable(failing).printStackTrace(System.out);
    }
  }

  @OnBothBrokers
  void noLogExceptionSpanOrMetricQuotesAPayload(Stage stage) throws Exception {
    String channel = stage.channel();
    ChildProcess service = Service.start(
        stage,
        Exposed.class,
        "-Ddatabase=" + Postgres.newDatabase(),
        "-Dorg.slf4j.simpleLogger.logFile=System.out",
        "-Dorg.slf4j.simpleLogger.log.dev.tidings=trace");
    service.awaitLine("ready");
    Foreigner producer = stage.foreigner();

    for (String version : List.of("1.0", "1.1")) {
      for (String body : BODIES) {
        producer.send(
            channel,
            channel,
            Foreigner.Raw.of(producer.event(channel, "privacy.person", version), body));
      }
    }

    String output = service.result();
    assertThat(output.lines().filter(line -> line.contains(MARKER) || line.contains(HEX)))
        .isEmpty();
    assertThat(service.after("failure")).hasSize(8);
    assertThat(service.after("letter ").stream().map(line -> line.split(" ", 2)[0]))
        .containsOnly(
            "invalid",
            "unreadable",
            "unknown-version",
            "java.lang.IllegalStateException",
            "java.util.concurrent.TimeoutException");
    assertThat(output)
        .contains(
            "$.nationalId: must match the pattern ^[0-9]+$ (rule: pattern)",
            "it becomes a dead letter",
            "is left out of the replay",
            "which is x-sensitive",
            "exception.message",
            "tidings.dead.lettered");
  }

  @OnBothBrokers
  void idsCannotBeGuessedFromOneAnother(Stage stage) {
    List<Receipt> receipts =
        stage.bus().topic(stage.channel(), String.class).publishAll(TextInbox.numbers(8));

    assertThat(receipts).map(receipt -> receipt.id().substring(0, 13)).doesNotHaveDuplicates();
    assertThat(receipts).map(receipt -> receipt.id().substring(19, 32)).doesNotHaveDuplicates();
  }
}
