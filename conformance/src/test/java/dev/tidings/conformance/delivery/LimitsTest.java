package dev.tidings.conformance.delivery;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters.Tally;
import dev.tidings.InvalidMessageException;
import dev.tidings.PublishOptions;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

class LimitsTest {
  private static final int BODY = 16_000_000;
  private static final int HEADERS = 32 * 1024;
  private static final int NESTING = 200;

  private static JsonNode nested(int levels) {
    JsonNode tree = JsonNodeFactory.instance.arrayNode();
    for (int level = 1; level < levels; level++) {
      tree = JsonNodeFactory.instance.arrayNode().add(tree);
    }
    return tree;
  }

  @OnBothBrokers
  void messageAtBothSizeLimitsIsRetriedParkedAndRedriven(Stage stage) {
    retryParkAndRedrive(stage, BODY);
  }

  /** Artemis sends a body of up to 100 KiB in one frame with its headers. */
  @OnBothBrokers
  void largestHeadersFitBesideAMiddlingBody(Stage stage) {
    retryParkAndRedrive(stage, 100_000);
  }

  private static void retryParkAndRedrive(Stage stage, int bytes) {
    Tidings bus = stage.bus("retry.delays=50ms");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    String body = "x".repeat(bytes);
    // The CloudEvents attributes count too.
    String header = "y".repeat(HEADERS - 400);
    List<Boolean> intact = new CopyOnWriteArrayList<>();
    Subscription subscription = topic.subscribeWithDelivery("g", (text, delivery) -> {
      intact.add(text.equals(body) && delivery.headers().equals(Map.of("big", header)));
      if (intact.size() < 3) {
        throw new IOException("東".repeat(10_000));
      }
    });

    topic.publish(body, PublishOptions.header("big", header));

    eventually(() -> assertThat(subscription.counts().deadLettered()).isOne());
    assertThat(bus.group("g", stage.channel()).deadLetters().redrive()).isOne();
    eventually(() -> assertThat(intact).containsExactly(true, true, true));
  }

  @OnBothBrokers
  void publishPastALimitIsRefusedAndSendsNothing(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> texts = bus.topic(stage.channel(), String.class);
    Topic<JsonNode> trees = bus.topic(stage.channel(), JsonNode.class);
    Queue<JsonNode> handled = new ConcurrentLinkedQueue<>();
    Subscription subscription = trees.subscribe("g", handled::add);

    assertThatThrownBy(() -> texts.publish("x".repeat(BODY - 1) + "é"))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContainingAll("body", "16000000");
    assertThatThrownBy(() ->
            texts.publish("x", PublishOptions.header("big", "é".repeat(HEADERS / 2))))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContainingAll("headers", "32768");
    for (int levels : List.of(NESTING + 1, 100_000)) {
      assertThatThrownBy(() -> trees.publish(nested(levels)))
          .isInstanceOf(InvalidMessageException.class)
          .hasMessageContaining("200 levels");
    }

    trees.publish(nested(NESTING));
    eventually(() -> assertThat(handled).containsExactly(nested(NESTING)));
    assertThat(subscription.counts().failed()).isZero();
  }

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
    topic.publish(nested(1));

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
