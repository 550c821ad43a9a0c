package dev.tidings.tck.pubsub;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.support.Background;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class BroadcastTest {
  @Scenario
  void everySubscriberGetsWhatIsPublishedWhileItIsOnline(Stage stage) {
    Topic<String> news = stage.bus().topic(stage.channel(), String.class);
    Topic<String> elsewhere = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> steady = new Inbox<>();
    Inbox<String> fickle = new Inbox<>();
    news.publish("to nobody");
    news.listen(steady::add);
    Subscription leaving = elsewhere.listen(fickle::add);

    news.publish("to both");
    fickle.await(1);
    leaving.close();
    news.publish("missed");
    elsewhere.listen(fickle::add);
    news.publish("new");

    assertThat(steady.through("new")).containsExactly("to both", "missed", "new");
    assertThat(fickle.through("new")).containsExactly("to both", "new");
  }

  @Scenario
  void listenersThatComeAndGoRepeatNothingForOthers(Stage stage) {
    Topic<String> news = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> group = new Inbox<>();
    Inbox<String> steady = new Inbox<>();
    news.subscribe("g", group::add);
    news.listen(steady::add);
    Topic<String> elsewhere = stage.bus().topic(stage.channel(), String.class);
    CompletableFuture<Void> visits = CompletableFuture.runAsync(
        () ->
            IntStream.range(0, 30).forEach(visit -> elsewhere.listen(text -> {}).close()),
        task -> new Thread(task).start());

    List<String> sent = new ArrayList<>();
    while (!visits.isDone()) {
      List<String> batch = IntStream.range(sent.size(), sent.size() + 50)
          .mapToObj(Integer::toString)
          .toList();
      news.publishAll(batch);
      sent.addAll(batch);
    }
    visits.join();
    news.publish("last");
    sent.add("last");

    assertThat(group.through("last")).hasSameSizeAs(sent).isEqualTo(sent);
    assertThat(steady.through("last")).hasSameSizeAs(sent).isEqualTo(sent);
  }

  @Scenario
  void severalPublishersMergeAndEachKeepsItsOrder(Stage stage) {
    Inbox<String> inbox = new Inbox<>();
    stage
        .bus()
        .topic(stage.channel(), String.class)
        .listenWithDelivery((text, delivery) -> inbox.add(delivery.source() + text));
    Topic<String> north = stage.bus("service=north").topic(stage.channel(), String.class);
    Topic<String> south = stage.bus("service=south").topic(stage.channel(), String.class);

    Stream.of("1", "2", "3")
        .flatMap(text -> Stream.of(north.publishAsync(text), south.publishAsync(text)))
        .toList()
        .forEach(CompletableFuture::join);

    List<String> all = inbox.await(6);
    assertThat(all)
        .hasSize(6)
        .containsSubsequence("north1", "north2", "north3")
        .containsSubsequence("south1", "south2", "south3");
  }

  @Scenario
  void failuresAreCountedAndNeverRetried(Stage stage) {
    Tidings bus = stage.bus();
    Topic<Order> orders = bus.topic(stage.channel(), Order.class);
    Inbox<String> calls = new Inbox<>();
    Subscription subscription = orders.listen(order -> {
      calls.add(order.id());
      if (order.id().equals("bad")) {
        throw new IllegalStateException("no");
      }
    });

    orders.publishAll(List.of(Order.of("bad"), Order.of("good")));

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(1, 0, 1, 0, 0)));
    assertThat(calls.now()).containsExactly("bad", "good");
  }

  @Scenario
  void aPauseIsAGapThatTheHandlerIsToldOfOnce(Stage stage) {
    Topic<String> news = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> inbox = new Inbox<>();
    Inbox<String> gaps = new Inbox<>();
    Subscription subscription =
        news.listenWithDelivery((text, delivery) -> inbox.add(text + " " + delivery.afterGap()));
    subscription.onGap(() -> gaps.add("gap"));
    news.publish("before");
    inbox.await(1);

    subscription.pause();
    news.publish("missed");
    subscription.resume();
    gaps.await(1);
    news.publishAll(List.of("first", "second"));

    assertThat(inbox.await(3)).containsExactly("before false", "first true", "second false");
  }

  @Scenario
  void resumingReturnsOnceItIsReceiving(Stage stage) {
    Topic<String> news = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> inbox = new Inbox<>();
    Subscription subscription = news.listen(inbox::add);
    news.publish("before");
    inbox.await(1);

    subscription.pause();
    subscription.resume();
    news.publish("after");

    assertThat(inbox.await(2)).containsExactly("before", "after");
  }

  @Subscriber(group = "g", ordered = true)
  record InOrder(Inbox<Integer> numbers) {
    @Subscribe(topic = "killed-listeners")
    void on(String text) {
      numbers.add(Integer.valueOf(text));
    }
  }

  /** A broker may reject what was on its way to a dead listener, though other queues took it. */
  @Scenario
  void killedListenersLeaveNoKeyStaleAndRepeatNothingForABroadcast(Stage stage) {
    Topic<String> news = stage.bus().topic("killed-listeners", String.class);
    Inbox<Integer> ordered = new Inbox<>();
    Inbox<Integer> steady = new Inbox<>();
    stage.bus().subscribe(new InOrder(ordered));
    news.listen(text -> steady.add(Integer.valueOf(text)));
    CompletableFuture<Void> visits = Background.run(() -> {
      for (int visit = 0; visit < 20; visit++) {
        FaultProxy proxy = stage.proxy();
        try (Tidings doomed = stage.bus("broker.url=" + proxy.url())) {
          Inbox<String> heard = new Inbox<>();
          doomed.topic("killed-listeners", String.class).listen(heard::add);
          heard.await(1);
          proxy.close();
        }
      }
    });

    int sent = 0;
    for (; !visits.isDone(); sent += 50) {
      news.publishAll(
          IntStream.range(sent, sent + 50).mapToObj(Integer::toString).toList());
    }
    visits.join();
    news.publish(Integer.toString(sent));

    List<Integer> all = IntStream.rangeClosed(0, sent).boxed().toList();
    assertThat(steady.through(sent)).hasSameSizeAs(all).isEqualTo(all);
    List<Integer> applied = ordered.through(sent);
    assertThat(applied).startsWith(0).endsWith(sent);
    for (int i = 1; i < applied.size(); i++) {
      assertThat(applied.get(i))
          .as("a key that goes back runs again all that followed")
          .isLessThanOrEqualTo(applied.get(i - 1) + 1);
    }
  }

  @Scenario
  void anErrorFromAGapActionDoesNotEndTheSubscription(Stage stage) {
    FaultProxy proxy = stage.proxy();
    Tidings bus = stage.bus("broker.url=" + proxy.url());
    Inbox<String> inbox = new Inbox<>();
    Inbox<String> gaps = new Inbox<>();
    bus.topic(stage.channel(), String.class).listen(inbox::add).onGap(() -> {
      gaps.add("gap");
      throw new NoClassDefFoundError("com/example/Cache");
    });
    Topic<String> news = stage.bus().topic(stage.channel(), String.class);

    for (int cut = 1; cut <= 2; cut++) {
      proxy.cut();
      gaps.await(cut);
      news.publish("after " + cut);
      inbox.await(cut);
    }

    assertThat(inbox.now()).containsExactly("after 1", "after 2");
    eventually(() -> assertThat(bus.health().up()).isTrue());
  }
}
