package dev.tidings.conformance.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Contract;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Json;
import dev.tidings.tck.support.Inbox;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What a plain JMS or amqp-client program sees. */
class WireFormatTest {
  @Contract(name = "wire.person", version = "1.0")
  record Person(String name, String nickname, String partner) {}

  @Contract(name = "wire.moment", version = "1.0")
  record Moment(Instant at, LocalDate day) {}

  @Contract(name = "wire.numbers", version = "1.0")
  record Numbers(BigDecimal price, BigInteger huge, long id, double ratio) {}

  private static Foreigner tap(Stage stage) throws Exception {
    Foreigner foreigner = stage.foreigner();
    foreigner.createQueue(stage.channel(), stage.channel() + "-tap");
    return foreigner;
  }

  /** Checks that a payload travels as this text, and reaches a handler as an equal value. */
  private static <T> void assertTravels(Stage stage, Class<T> type, T payload, String body)
      throws Exception {
    Foreigner foreigner = tap(stage);
    Topic<T> topic = stage.bus().topic(stage.channel(), type);
    Inbox<T> inbox = new Inbox<>();
    topic.listen(inbox::add);

    topic.publish(payload);

    assertThat(foreigner.take(stage.channel() + "-tap").text()).isEqualTo(body);
    assertThat(inbox.await(1)).containsExactly(payload);
  }

  @OnBothBrokers
  void aMessageIsItsJsonWithCloudEventsHeadersAndNothingElse(Stage stage) throws Exception {
    Foreigner foreigner = tap(stage);
    String p = foreigner.prefix();

    Receipt receipt = stage
        .bus("service=people")
        .topic(stage.channel() + ".joined", Person.class)
        .publish(new Person("Zoë", null, null), PublishOptions.header("tenant", "acme"));

    Raw raw = foreigner.take(stage.channel() + "-tap");
    assertThat(raw.text()).isEqualTo("{\"name\":\"Zoë\",\"partner\":null}");
    assertThat(raw.jmsText()).isFalse();
    assertThat(raw.contentType()).isIn("application/json", null);
    raw.headers().keySet().removeIf(name -> name.startsWith("_AMQ"));
    if (stage.kind() == BrokerKind.ARTEMIS) {
      assertThat(raw.headers().remove("JMS_AMQP_ContentType")).isEqualTo("application/json");
      assertThat(raw.headers().remove("NATIVE_MESSAGE_ID")).isEqualTo(receipt.id());
    }
    assertThat(raw.headers())
        .isEqualTo(Map.of(
            p + "specversion",
            "1.0",
            p + "id",
            receipt.id(),
            p + "source",
            "people",
            p + "type",
            "wire.person",
            p + "time",
            receipt.time().toString(),
            p + "dataschema",
            "urn:tidings:wire.person:1.0",
            p + "topic",
            stage.channel() + ".joined",
            "tenant",
            "acme"));
  }

  @OnBothBrokers
  void textIsRawAndATreeHasNoSchema(Stage stage) throws Exception {
    Foreigner foreigner = tap(stage);
    String p = foreigner.prefix();
    Tidings bus = stage.bus();

    bus.topic(stage.channel(), String.class).publish("say \"東京\"\n");
    bus.topic(stage.channel(), JsonNode.class).publish(Json.parse("[ 1, null ]"));

    Raw text = foreigner.take(stage.channel() + "-tap");
    assertThat(text.text()).isEqualTo("say \"東京\"\n");
    assertThat(text.contentType()).isEqualTo("text/plain");
    assertThat(text.headers())
        .containsEntry(p + "type", "tidings.text")
        .doesNotContainKey(p + "dataschema");
    Raw tree = foreigner.take(stage.channel() + "-tap");
    assertThat(tree.text()).isEqualTo("[1,null]");
    assertThat(tree.headers())
        .containsEntry(p + "type", "tidings.json")
        .doesNotContainKey(p + "dataschema");
  }

  @OnBothBrokers
  void anEmptyTextStaysEmpty(Stage stage) throws Exception {
    assertTravels(stage, String.class, "", "");
  }

  @OnBothBrokers
  void timesAreIsoText(Stage stage) throws Exception {
    assertTravels(
        stage,
        Moment.class,
        new Moment(Instant.parse("2026-03-01T09:15:00.123456789Z"), LocalDate.of(2026, 3, 1)),
        "{\"at\":\"2026-03-01T09:15:00.123456789Z\",\"day\":\"2026-03-01\"}");
  }

  @OnBothBrokers
  void numbersKeepEveryDigitAndTheirScale(Stage stage) throws Exception {
    assertTravels(
        stage,
        Numbers.class,
        new Numbers(
            new BigDecimal("12345678901234567890.10"), BigInteger.TWO.pow(70), Long.MAX_VALUE, 0.1),
        "{\"price\":12345678901234567890.10,\"huge\":1180591620717411303424,"
            + "\"id\":9223372036854775807,\"ratio\":0.1}");
  }

  @OnBothBrokers
  void numbersInATreeDoToo(Stage stage) throws Exception {
    String json = "[1.0,100.00,0.1000000000000000000001,9007199254740993]";
    assertTravels(stage, JsonNode.class, Json.parse(json), json);
  }
}
