package dev.tidings.conformance.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.ConnectionFactory;
import dev.tidings.Delivery;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.Foreigner.Raw;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.TextInbox;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * An operator deletes a channel's exchange. Artemis cannot delete an address without its queues.
 */
class DeletedExchangeTest {
  @AutoClose
  private final Stage stage = new Stage(BrokerKind.RABBITMQ);

  private Topic<String> topicOfANewBus() {
    return stage.bus().topic(stage.channel(), String.class);
  }

  private void deleteExchange() throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(stage.broker().url());
    try (var operator = factory.newConnection()) {
      operator.createChannel().exchangeDelete(stage.channel());
    }
  }

  @Test
  void aDeletedExchangeComesBackWithItsBindings() throws Exception {
    Topic<String> topic = topicOfANewBus();
    Queue<String> handled = new ConcurrentLinkedQueue<>();
    topic.subscribe("g", handled::add);
    topic.publish("before");
    deleteExchange();

    topic.publish("after");

    eventually(() -> assertThat(handled).containsExactly("before", "after"));
  }

  @Test
  void publisherWaitsUntilTheRunningGroupsOfOtherServicesAreBoundAgain() throws Exception {
    TextInbox group = new TextInbox();
    topicOfANewBus().subscribeWithDelivery("g", group);
    Topic<String> topic = topicOfANewBus();
    topic.publish("before");
    deleteExchange();

    numbers(50).forEach(topic::publish);

    group.await(numbers(50));
    assertThat(group.texts()).hasSize(51);
  }

  @Test
  void runningGroupBindsItselfAgainWithinSeconds() throws Exception {
    TextInbox group = new TextInbox();
    topicOfANewBus().subscribeWithDelivery("g", group);
    Foreigner producer = stage.foreigner();
    deleteExchange();
    producer.createQueue(stage.channel(), stage.channel() + "-other");

    patiently()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofSeconds(20))
        .until(() -> {
          producer.send(stage.channel(), stage.channel(), Raw.of(Map.of(), "probe"));
          return !group.texts().isEmpty();
        });
  }

  @Test
  void broadcastReturnsAndIsToldOfTheGap() throws Exception {
    TextInbox listener = new TextInbox();
    AtomicInteger gaps = new AtomicInteger();
    topicOfANewBus().listenWithDelivery(listener).onGap(gaps::incrementAndGet);

    deleteExchange();

    eventually(() -> assertThat(gaps).hasPositiveValue());
    topicOfANewBus().publishAll(List.of("first", "second"));
    listener.await("second");
    assertThat(listener.deliveries()).map(Delivery::afterGap).containsExactly(true, false);
  }
}
