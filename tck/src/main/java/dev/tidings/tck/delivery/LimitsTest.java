package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.InvalidMessageException;
import dev.tidings.PublishOptions;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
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

  @Scenario
  void messageAtBothSizeLimitsIsRetriedParkedAndRedriven(Stage stage) {
    retryParkAndRedrive(stage, BODY);
  }

  /** Artemis sends a body of up to 100 KiB in one frame with its headers. */
  @Scenario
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

  @Scenario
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
}
