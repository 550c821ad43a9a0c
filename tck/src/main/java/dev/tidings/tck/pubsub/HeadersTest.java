package dev.tidings.tck.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.GroupQueue;
import dev.tidings.PublishOptions;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

class HeadersTest {
  /** Names that a broker, a client or Tidings itself refuses or gives a meaning to. */
  private static final List<String> NAMES = List.of(
      "plain",
      "Plain",
      "x-trace-id",
      "a.b",
      "1a",
      "NOT",
      "",
      " ",
      "Zoë 東京",
      "n".repeat(300),
      "CC",
      "BCC",
      "x-death",
      "x-delivery-count",
      "x-delay",
      "x-stream-offset",
      "x-first-death-queue",
      "JMSXGroupID",
      "JMSXDeliveryCount",
      "JMSCorrelationID",
      "JMS_AMQP_ContentType",
      "_AMQ_DUPL_ID",
      "_AMQ_SCHED_DELIVERY",
      "__AMQ_CID",
      "contentType",
      "content-type",
      "ce_type",
      "ce-id",
      "cloudEvents:type",
      "cloudEvents_topic",
      "tidings_attempts",
      "tidings_headers",
      "traceparent");

  private static final List<String> VALUES =
      List.of("", " padded ", "7", "null", "Zoë 東京 😀", "two\r\nlines\0", "{\"a\":\"\\\"}");

  @Scenario
  void anyNameAndValueComesBackUnchangedThroughRetriesADeadLetterAndARedrive(Stage stage) {
    Map<String, String> headers = new HashMap<>();
    for (int i = 0; i < NAMES.size(); i++) {
      headers.put(NAMES.get(i), VALUES.get(i % VALUES.size()));
    }
    VALUES.forEach(value -> headers.put("value" + VALUES.indexOf(value), value));
    headers.put("long", "v".repeat(10_000));
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    GroupQueue group = bus.group("g", stage.channel());
    Inbox<Map<String, String>> seen = new Inbox<>();
    topic.listenWithDelivery((text, delivery) -> seen.add(delivery.headers()));
    topic.subscribeWithDelivery("g", (text, delivery) -> {
      seen.add(delivery.headers());
      throw new IllegalStateException("no");
    });

    topic.publish("body", new PublishOptions(null, headers));

    assertThat(Inbox.deadLetters(group, 1).get(0).headers()).isEqualTo(headers);
    group.deadLetters().redrive();
    assertThat(seen.await(5)).allSatisfy(each -> assertThat(each).isEqualTo(headers));
  }

  @Scenario
  void aMessageWithoutHeadersShowsNoneEvenWhenItIsLargeOrRetried(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Inbox<Map<String, String>> seen = new Inbox<>();
    topic.subscribeWithDelivery("g", (text, delivery) -> {
      seen.add(delivery.headers());
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("no");
      }
    });

    topic.publishAll(List.of("small", "large".repeat(50_000)));

    assertThat(seen.await(4)).containsOnly(Map.of());
  }
}
