package dev.tidings.conformance.interop;

import static dev.tidings.conformance.stage.Stage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetters;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

class ForeignShapesTest {
  private record Got(
      Weather weather, String id, String source, String type, String version, Instant time) {}

  private static BlockingQueue<Got> subscribe(Tidings bus, String channel) {
    BlockingQueue<Got> got = new LinkedBlockingQueue<>();
    bus.topic(channel + ".weather", Weather.class)
        .subscribeWithDelivery(
            "g",
            (weather, d) ->
                got.add(new Got(weather, d.id(), d.source(), d.type(), d.version(), d.time())));
    return got;
  }

  private static Got next(BlockingQueue<Got> got) {
    return Stage.patiently().until(got::poll, Objects::nonNull);
  }

  @OnBothBrokers
  void cloudEventsAreReadUnderEveryPrefixAndInStructuredMode(Stage stage) throws Exception {
    String channel = stage.channel();
    BlockingQueue<Got> got = subscribe(stage.bus(), channel);
    Foreigner foreigner = stage.foreigner();
    Instant time = Instant.parse("2026-03-01T09:15:00Z");

    for (String p : List.of("cloudEvents:", "cloudEvents_", "ce_", "ce-")) {
      Map<String, Object> headers = Map.of(
          p + "specversion",
          "1.0",
          p + "id",
          p,
          p + "source",
          "s",
          p + "type",
          "interop.weather",
          p + "time",
          time.toString());
      foreigner.send(channel, channel + ".weather", Raw.of(headers, Weather.OSLO_JSON));
      assertThat(next(got)).isEqualTo(new Got(Weather.OSLO, p, "s", "interop.weather", null, time));
    }
    String event =
        "{\"specversion\":\"1.0\",\"id\":\"e\",\"source\":\"s\",\"type\":\"WeatherUpdate\",\"time\":\""
            + time + "\",\"dataschema\":\"urn:tidings:interop.weather:1.2\",%s}";
    for (String data : List.of(
        "\"data\":" + Weather.OSLO_JSON,
        "\"data_base64\":\"" + Base64.getEncoder().encodeToString(Weather.OSLO_JSON.getBytes(UTF_8))
            + "\"")) {
      foreigner.send(
          channel,
          "",
          new Raw(
              Map.of(),
              "application/cloudevents+json",
              event.formatted(data).getBytes(UTF_8),
              false));
      assertThat(next(got))
          .isEqualTo(new Got(Weather.OSLO, "e", "s", "interop.weather", "1.2", time));
    }
  }

  @OnBothBrokers
  void thePlainEnvelopeIsReadByItsAliasAndNeverAsAnotherVersion(Stage stage) throws Exception {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    BlockingQueue<Got> got = subscribe(bus, channel);
    Foreigner foreigner = stage.foreigner();
    String envelope =
        "{\"eventType\":\"WeatherUpdate\",\"timestamp\":\"2026-03-01T09:15:00\",\"messageVersion\":\"%s\",\"source\":\"station-7\",\"data\":"
            + Weather.OSLO_JSON + "}";

    foreigner.send(
        channel, "", new Raw(Map.of(), null, envelope.formatted("2").getBytes(UTF_8), true));
    foreigner.send(
        channel, "", new Raw(Map.of(), null, envelope.formatted("1.2").getBytes(UTF_8), true));

    Got read = next(got);
    assertThat(read)
        .isEqualTo(new Got(
            Weather.OSLO,
            read.id(),
            "station-7",
            "interop.weather",
            "1.2",
            Instant.parse("2026-03-01T09:15:00Z")));
    DeadLetters parked = bus.group("g", channel).deadLetters();
    eventually(() -> assertThat(parked.tally())
        .containsExactly(new DeadLetters.Tally("interop.weather", "unknown-version", 1)));
    parked.forEach(
        letter -> assertThat(letter.body()).asString(UTF_8).isEqualTo(envelope.formatted("2")));
    assertThat(got).isEmpty();
  }

  @OnBothBrokers
  void bareJsonIsHeldToTheContractThatASettingAssigns(Stage stage) throws Exception {
    String channel = stage.channel();
    Tidings bus = stage.bus("channels." + channel + ".contract=interop.weather:1.2");
    BlockingQueue<Got> got = subscribe(bus, channel);
    Foreigner foreigner = stage.foreigner();

    foreigner.send(channel, channel + ".weather", Raw.of(Map.of(), "{\"location\":\"Oslo\"}"));
    foreigner.send(channel, channel + ".weather", Raw.of(Map.of(), Weather.OSLO_JSON));

    assertThat(next(got).weather()).isEqualTo(Weather.OSLO);
    eventually(() -> assertThat(bus.group("g", channel).deadLetters().tally())
        .containsExactly(new DeadLetters.Tally("interop.weather", "invalid", 1)));
  }

  @OnBothBrokers
  void aChannelCanBeWrittenAsJmsText(Stage stage) throws Exception {
    String channel = stage.channel();
    Foreigner foreigner = stage.foreigner();
    foreigner.createQueue(channel, channel + "-legacy");
    Tidings bus = stage.bus("channels." + channel + ".jms-text=true");
    BlockingQueue<Got> got = subscribe(bus, channel);
    Weather weather = new Weather("Zoë 東京".repeat(20_000), 1, null);

    bus.topic(channel + ".weather", Weather.class).publish(weather);

    Raw raw = foreigner.take(channel + "-legacy");
    assertThat(raw.jmsText()).isEqualTo(stage.kind() == BrokerKind.ARTEMIS);
    assertThat(raw.text())
        .isEqualTo("{\"location\":\"" + weather.location() + "\",\"temperature\":1.0}");
    assertThat(next(got).weather()).isEqualTo(weather);
  }
}
