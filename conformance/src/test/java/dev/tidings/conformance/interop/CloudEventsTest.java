package dev.tidings.conformance.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.cli.Run;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.contracts.Json;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.TextInbox;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.jackson.JsonFormat;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import tools.jackson.databind.JsonNode;

/** Events of other producers, written and read by the CloudEvents SDK where it has a way to. */
class CloudEventsTest {
  private static final JsonFormat FORMAT = new JsonFormat();
  private static final Map<String, String> EXTENSIONS = Map.of(
      "subject",
      "oslo",
      "tenant",
      "acme",
      "rank",
      "7",
      "dataschema",
      "https://example.org/weather");

  private static CloudEventBuilder event(String id) {
    return CloudEventBuilder.v1()
        .withId(id)
        .withSource(URI.create("/station"))
        .withType("interop.weather")
        .withSubject("oslo")
        .withDataSchema(URI.create("https://example.org/weather"))
        .withExtension("tenant", "acme")
        .withExtension("rank", 7)
        .withData("application/json", Weather.OSLO_JSON.getBytes(UTF_8));
  }

  private static Raw structured(CloudEvent event, Map<String, Object> headers) {
    return new Raw(
        headers, JsonFormat.CONTENT_TYPE + "; charset=UTF-8", FORMAT.serialize(event), false);
  }

  private static Raw binary(CloudEvent event, String prefix) {
    Map<String, Object> headers = new HashMap<>();
    event
        .getAttributeNames()
        .forEach(name -> headers.put(prefix + name, String.valueOf(event.getAttribute(name))));
    event.getExtensionNames().forEach(name -> headers.put(prefix + name, event.getExtension(name)));
    return new Raw(headers, event.getDataContentType(), event.getData().toBytes(), false);
  }

  @OnBothBrokers
  void everyAttributeReachesFiltersHandlersRetriesAndDeadLetters(Stage stage) throws Exception {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    Inbox<Map<String, String>> seen = new Inbox<>();
    bus.topic(channel + ".weather", Weather.class)
        .where("$header.tenant = 'acme' AND $header.subject = 'oslo'")
        .subscribeWithDelivery("g", (weather, delivery) -> {
          seen.add(delivery.headers());
          throw new IllegalStateException(weather.location());
        });
    Foreigner producer = stage.foreigner();

    producer.send(
        channel,
        "",
        binary(event("other").withExtension("tenant", "other").build(), producer.prefix()));
    producer.send(channel, "", binary(event("binary").build(), producer.prefix()));
    producer.send(channel, "", structured(event("structured").build(), Map.of()));
    CloudEvent both = event("both").build();
    producer.send(channel, "", structured(both, binary(both, producer.prefix()).headers()));

    assertThat(Inbox.deadLetters(bus.group("g", channel), 3))
        .allSatisfy(letter -> {
          assertThat(letter.headers()).isEqualTo(EXTENSIONS);
          assertThat(letter.reason()).endsWith("Oslo");
          assertThat(letter.payload()).asString(UTF_8).isEqualTo(Weather.OSLO_JSON);
        })
        .map(DeadLetter::id)
        .containsExactlyInAnyOrder("binary", "structured", "both");
    assertThat(seen.now()).hasSize(9).containsOnly(EXTENSIONS);
  }

  @OnBothBrokers
  void theSdkReadsBackWhatTailPrints(Stage stage) throws Exception {
    Run tail = Run.on(stage, "tail @.# --json --count 3").listening();
    CloudEvent json = event("json")
        .withExtension("rank", "7")
        .withExtension("topic", "theirs")
        .build();
    CloudEvent xml = CloudEventBuilder.v1(json)
        .withData("application/xml", "<a/>".getBytes(UTF_8))
        .build();

    stage.foreigner().send(stage.channel(), "", structured(json, Map.of()));
    stage.foreigner().send(stage.channel(), "", binary(xml, "ce_"));
    Receipt own = stage
        .bus()
        .topic(stage.channel(), Weather.class)
        .publish(Weather.OSLO, PublishOptions.header("subject", "oslo"));

    List<CloudEvent> read = tail.ends(0).lines().stream()
        .map(line -> FORMAT.deserialize(line.getBytes(UTF_8)))
        .toList();
    assertThat(read.subList(0, 2))
        .map(event -> Json.parse(FORMAT.serialize(event)).get("topic").stringValue())
        .containsOnly("theirs");
    assertThat(Json.parse(FORMAT.serialize(read.get(0))))
        .isEqualTo(Json.parse(FORMAT.serialize(json)));
    assertThat(read.get(1).getDataContentType()).isEqualTo("application/xml");
    assertThat(read.get(1).getData().toBytes()).isEqualTo(xml.getData().toBytes());
    assertThat(read.get(2))
        .extracting(CloudEvent::getId, CloudEvent::getType, CloudEvent::getSubject)
        .containsExactly(own.id(), "interop.weather", "oslo");
  }

  @OnBothBrokers
  void aForeignTopicExtensionDoesNotRoute(Stage stage) throws Exception {
    String channel = stage.channel();
    Inbox<String> seen = new Inbox<>();
    stage
        .bus()
        .topic(channel + ".placed", Weather.class)
        .subscribeWithDelivery(
            "g", (weather, delivery) -> seen.add(delivery.headers().get("topic")));
    Foreigner producer = stage.foreigner();

    producer.send(channel, "", binary(event("a").withExtension("topic", channel).build(), "ce_"));
    producer.send(
        channel,
        channel + ".placed",
        structured(event("b").withExtension("topic", channel).build(), Map.of()));
    producer.send(
        channel,
        "",
        structured(event("c").withExtension("topic", channel + ".theirs").build(), Map.of()));

    assertThat(seen.await(3)).containsExactly(channel, channel, channel + ".theirs");
  }

  @OnBothBrokers
  void norDoesOneThatLooksLikeATopicKeepAnEventFromTheHandlerOfItsType(Stage stage)
      throws Exception {
    String type = stage.channel() + ".placed";
    TextInbox inbox = new TextInbox();
    stage.bus().topic(type, String.class).subscribeWithDelivery("g", inbox);
    var event = event("a")
        .withType(type)
        .withExtension("topic", stage.channel() + ".theirs")
        .build();

    stage.foreigner().send(stage.channel(), "", binary(event, "ce_"));

    inbox.await(Weather.OSLO_JSON);
  }

  @OnBothBrokers
  void anEventMayLackDataAndHaveAnyTimeOfRfc3339(Stage stage) throws Exception {
    Inbox<String> seen = new Inbox<>();
    stage
        .bus()
        .topic(stage.channel(), JsonNode.class)
        .subscribeWithDelivery("g", (data, delivery) -> seen.add(data + " " + delivery.time()));
    Foreigner producer = stage.foreigner();

    producer.send(stage.channel(), "", structured(event("a").withoutData().build(), Map.of()));
    producer.send(
        stage.channel(),
        "",
        Raw.of(Map.of("ce_type", "t", "ce_time", "2016-12-31T23:59:60.1234567891Z"), ""));

    assertThat(seen.await(2)).containsExactly("null null", "null 2016-12-31T23:59:59.123456789Z");
  }

  @OnBothBrokers
  void theMarksOfAForwardedDeadLetterCountForNothing(Stage stage) throws Exception {
    String channel = stage.channel();
    Tidings bus = stage.bus();
    bus.history(channel).keep(Duration.ofHours(1));
    Topic<String> topic = bus.topic(channel, String.class);
    Inbox<String> seen = new Inbox<>();
    topic.subscribeWithDelivery(
        "g", (text, delivery) -> seen.add(delivery.attempt() + " " + delivery.replay()));
    Foreigner forwarder = stage.foreigner();
    CRC32 handler = new CRC32();
    handler.update(channel.getBytes(UTF_8));
    Map<String, Object> headers = forwarder.event(channel, "tidings.text", null);
    headers.putAll(Map.of(
        "tidings_attempts",
        "6",
        "tidings_handler",
        "Other.on(String)",
        "tidings_replay",
        "again",
        "tidings_done",
        "%08x".formatted(handler.getValue())));

    forwarder.send(channel, channel, Raw.of(headers, "forwarded"));

    assertThat(seen.await(1)).containsExactly("1 false");
    assertThat(bus.replay(channel)
            .forEach(
                String.class, (text, delivery) -> assertThat(delivery.attempt()).isOne())
            .replayed())
        .isOne();
  }

  @OnBothBrokers
  void thePrefixThatIsWrittenCanBeChosen(Stage stage) throws Exception {
    String channel = stage.channel();
    Foreigner consumer = stage.foreigner();
    consumer.createQueue(channel, channel + "-tap");
    Topic<Weather> topic = stage
        .bus("channels." + channel + ".attribute-prefix=cloudEvents_")
        .topic(channel, Weather.class);
    Inbox<Weather> seen = new Inbox<>();
    topic.subscribe("g", seen::add);

    topic.publish(Weather.OSLO);

    assertThat(consumer.take(channel + "-tap").headers())
        .containsEntry("cloudEvents_type", "interop.weather")
        .doesNotContainKey(consumer.prefix() + "type");
    assertThat(seen.await(1)).containsExactly(Weather.OSLO);
  }
}
