package dev.tidings.tck.delivery;

import static dev.tidings.tck.support.BaseStage.patiently;
import static dev.tidings.tck.support.TextInbox.numbers;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import dev.tidings.tck.support.TextInbox;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Handlers and callbacks that publish. */
class ChainTest {

  @Scenario
  void handlerMayPublishAndWait(Stage stage) {
    Tidings bus = stage.bus();
    Topic<String> first = bus.topic(stage.channel() + ".first", String.class);
    Topic<String> second = bus.topic(stage.channel() + ".second", String.class);
    Topic<String> third = bus.topic(stage.channel() + ".third", String.class);
    TextInbox inbox = new TextInbox();
    first.subscribe("waits", second::publish);
    second.listen(text -> third.publishAsync(text).join());
    third.subscribeWithDelivery("end", inbox);

    first.publishAll(numbers(300));

    inbox.await(numbers(300));
  }

  @Scenario
  void callbackMayPublishAndWaitEvenForALaterFuture(Stage stage) throws Exception {
    FaultProxy proxy = stage.proxy();
    Topic<String> topic =
        stage.bus("broker.url=" + proxy.url()).topic(stage.channel(), String.class);
    TextInbox inbox = new TextInbox();
    topic.subscribeWithDelivery("g", inbox);
    CompletableFuture<Receipt> last = new CompletableFuture<>();

    // Held back, so that every callback is attached before its future completes.
    proxy.freeze();
    var chains = numbers(50).stream()
        .map(text -> topic
            .publishAsync("first")
            .thenApply(receipt -> topic.publish("second"))
            .thenApply(receipt -> topic.publishAsync(text).join()))
        .toArray(CompletableFuture<?>[]::new);
    var waitingForLast = topic.publishAsync("blocks").thenApply(receipt -> last.join());
    var unused = topic.publishAsync("last").thenAccept(last::complete);
    proxy.thaw();

    CompletableFuture.allOf(chains)
        .thenCombine(waitingForLast, (a, b) -> b)
        .get(60, TimeUnit.SECONDS);
    inbox.await(numbers(50));
  }

  @Scenario
  void deliveryIsNotSettledUntilWhatItPublishedIsConfirmed(Stage stage) {
    // The output goes by a connection of its own, so that it alone can stall.
    String output = stage.channel() + "-out";
    FaultProxy proxy = stage.proxy();
    Tidings bus = stage
        .builder(
            "brokers.far.url=" + proxy.url(),
            "channels." + output + ".publish-to=far",
            "close.timeout=500ms")
        .connect();
    Topic<String> results = bus.topic(output, String.class);
    results.publish("the way is open");
    CountDownLatch returned = new CountDownLatch(1);
    bus.topic(stage.channel(), String.class).subscribe("g", text -> {
      var unused = results.publishAsync(text);
      returned.countDown();
    });
    proxy.freezeAll();
    Topic<String> input = stage.bus().topic(stage.channel(), String.class);
    input.publish("order");
    patiently().until(() -> returned.getCount() == 0);
    proxy.close();

    assertThatThrownBy(bus::close).hasMessageContaining("unconfirmed");

    TextInbox successor = new TextInbox();
    input.subscribeWithDelivery("g", successor);
    successor.await("order");
  }
}
