package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters.Tally;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Letters;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

class LimitsTest {
  @OnBothBrokers
  void foreignMessagePastALimitIsParkedWhole(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Topic<JsonNode> topic = bus.topic(channel, JsonNode.class);
    Subscription subscription = topic.subscribe("g", tree -> {});
    Foreigner producer = stage.foreigner();
    String largestBody = "1".repeat(16 << 20);
    // Nearly all that one frame holds, which leaves no room for a dead letter's marks. RabbitMQ
    // takes two bytes for this letter, as Artemis does for any.
    String header = "é".repeat(65_000);
    Map<String, Object> withHeader = producer.event(channel, "tidings.json", null);
    withHeader.put("big", header);
    String deep = "[".repeat(100_000) + "]".repeat(100_000);

    producer.send(
        channel, channel, Raw.of(producer.event(channel, "tidings.json", null), largestBody));
    producer.send(channel, channel, Raw.of(withHeader, "{}"));
    producer.send(channel, channel, Raw.of(producer.event(channel, "tidings.json", null), deep));
    topic.publish(JsonNodeFactory.instance.arrayNode());

    eventually(
        () -> assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(1, 0, 3, 0, 3)));
    List<DeadLetter> letters = Letters.of(bus.group("g", channel).deadLetters());
    assertThat(letters)
        .map(DeadLetter::cause)
        .containsExactly("too-large", "too-large", "unreadable");
    assertThat(letters)
        .map(letter -> Letters.text(letter).hashCode())
        .containsExactly(largestBody.hashCode(), "{}".hashCode(), deep.hashCode());
    assertThat(letters.get(0).reason()).contains("body", "16000000");
    assertThat(letters.get(1).reason()).contains("headers", "32768");
    assertThat(letters.get(1).id()).isEqualTo(withHeader.get(producer.prefix() + "id"));
    assertThat(letters.get(1).headers()).isEqualTo(Map.of("big", header));
    assertThat(letters.get(2).reason()).contains("200 levels");
  }

  @OnBothBrokers
  void catastrophicPatternCannotStallAConsumer(Stage stage) throws Exception {
    Tidings bus = stage.bus();
    String channel = stage.channel();
    Topic<JsonNode> topic = bus.topic(channel, "delivery.code:1.0");
    Subscription subscription = topic.subscribe("g", tree -> {});
    Foreigner producer = stage.foreigner();

    for (String field : List.of("plain", "lookahead")) {
      String body = "{\"" + field + "\": \"" + "a".repeat(100_000) + "!\"}";
      producer.send(
          channel, channel, Raw.of(producer.event(channel, "delivery.code", "1.0"), body));
    }
    topic.publish(JsonNodeFactory.instance.objectNode().put("plain", "a".repeat(20)));

    eventually(
        () -> assertThat(subscription.counts()).isEqualTo(new Subscription.Counts(1, 0, 2, 0, 2)));
    assertThat(bus.group("g", channel).deadLetters().tally())
        .containsExactly(new Tally("delivery.code", "invalid", 2));
  }
}
