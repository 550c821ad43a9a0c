package dev.tidings.tck.outage;

import static dev.tidings.tck.support.BaseStage.eventually;
import static dev.tidings.tck.support.BaseStage.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Delivery;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.BrokerFixture;
import dev.tidings.tck.support.Ledger;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.Step;
import dev.tidings.tck.support.TextInbox;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** What survives a broker that dies under load. */
class KilledBrokerTest {
  @Scenario
  void retriesDeadLettersAndOrderSurviveAKilledBroker(Stage stage) {
    BrokerFixture broker = stage.ownBroker();
    Tidings bus = stage.bus(
        "publish.timeout=2m",
        "groups.retrying.retry.delays=2s,2s",
        "groups.parking.retry.delays=none");
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    Topic.Handler<String> failing = text -> {
      throw new IOException(text);
    };
    Subscription retrying = topic.subscribe("retrying", failing);
    Subscription parking = topic.subscribe("parking", failing);
    Ledger ledger = new Ledger();
    bus.subscribe(ledger.instance((step, delivery) -> Thread.sleep(5)));
    topic.publish("kept");
    // The second retry, since a killed RabbitMQ forgets a queue that it made within the last
    // second.
    patiently().until(() -> retrying.counts().retried() >= 2);
    retrying.close();
    parking.close();
    Topic<Step> steps = bus.topic(Ledger.CHANNEL, Step.class);
    steps.publishAll(Ledger.steps().subList(0, 500));
    patiently().until(() -> ledger.size() > 0);

    broker.kill();
    var meanwhile =
        Ledger.steps().subList(500, 1000).stream().map(steps::publishAsync).toList();
    broker.start();

    TextInbox inbox = new TextInbox();
    topic.subscribeWithDelivery("retrying", inbox);
    eventually(() -> assertThat(inbox.deliveries()).map(Delivery::attempt).contains(3));
    assertThat(bus.group("parking", stage.channel()).deadLetters().count()).isPositive();
    meanwhile.forEach(CompletableFuture::join);
    ledger.awaitAllInOrder();
  }
}
