package dev.tidings.tck.pubsub;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidings.InvalidMessageException;
import dev.tidings.Publish;
import dev.tidings.PublishException;
import dev.tidings.PublishListException;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.contracts.Json;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Refund;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.MissingNode;

class PublishingTest {
  @Publisher
  interface Orders {
    void place(Order order);

    Receipt place(Order order, PublishOptions options);

    CompletableFuture<Receipt> placeAsync(Order order);

    @Publish(topic = "pubsub.order.{region}")
    List<Receipt> placeAll(List<Order> orders, PublishOptions options);

    CompletionStage<List<Receipt>> placeAllAsync(List<? extends Order> orders);

    CompletableFuture<Void> placeQuietly(Order order);

    default void placeEach(String... ids) {
      Stream.of(ids).map(Order::of).forEach(this::place);
    }
  }

  @Scenario
  void everyFormOfMethodPublishesInOrder(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<Receipt> seen = new Inbox<>();
    Inbox<String> ids = new Inbox<>();
    bus.topic("pubsub.order.#", Order.class).listenWithDelivery((order, delivery) -> {
      seen.add(new Receipt(
          delivery.id(), requireNonNull(delivery.topic()), requireNonNull(delivery.time())));
      ids.add(order.id());
    });
    Orders orders = bus.publisher(Orders.class);

    orders.place(Order.of("a"));
    Receipt named = orders.place(Order.of("b"), PublishOptions.id("mine"));
    CompletableFuture<Receipt> later = orders.placeAsync(Order.of("c"));
    List<Receipt> list = orders.placeAll(
        List.of(Order.of("d", "EU", 1), Order.of("e", "US", 1)), PublishOptions.id("batch"));
    CompletionStage<List<Receipt>> listLater = orders.placeAllAsync(List.of(Order.of("f")));
    orders.placeEach("g", "h");
    assertThat(orders.placeQuietly(Order.of("i")).join()).isNull();

    assertThat(ids.await(9)).containsExactly("a", "b", "c", "d", "e", "f", "g", "h", "i");
    assertThat(seen.now().subList(1, 6))
        .containsExactly(
            named,
            later.join(),
            list.get(0),
            list.get(1),
            listLater.toCompletableFuture().join().get(0));
    assertThat(seen.now().subList(1, 5))
        .extracting(Receipt::topic)
        .containsExactly("pubsub.order", "pubsub.order", "pubsub.order.EU", "pubsub.order.US");
    assertThat(seen.now())
        .extracting(Receipt::id)
        .doesNotHaveDuplicates()
        .contains("mine", "batch-0", "batch-1");
    assertThat(orders.placeAll(List.of(), PublishOptions.NONE)).isEmpty();
    assertThat(orders.toString()).contains("Orders");
  }

  interface Sink<T> {
    @Publish(topic = "inherited-sink.base")
    void put(T item);

    void move(T item);
  }

  @Publisher
  interface Refunds extends Sink<Refund> {
    @Override
    @Publish(topic = "inherited-sink.{id}")
    void move(Refund item);
  }

  @Scenario
  void aPublisherMayInheritAndRedeclareGenericMethods(Stage stage) {
    Tidings bus = stage.bus();
    Inbox<String> topics = new Inbox<>();
    bus.topic("inherited-sink.*", Refund.class)
        .listenWithDelivery((refund, delivery) -> topics.add(requireNonNull(delivery.topic())));
    Sink<Refund> sink = bus.publisher(Refunds.class);

    sink.put(new Refund("a"));
    sink.move(new Refund("b"));

    assertThat(topics.await(2)).containsExactly("inherited-sink.base", "inherited-sink.b");
  }

  @Scenario
  @SuppressWarnings("NullAway") // Null is among the mistakes.
  void whatBreaksItsContractIsRefusedAndNothingIsSent(Stage stage) {
    Tidings bus = stage.bus();
    Topic<Order> orders = bus.topic(stage.channel(), Order.class);
    Topic<JsonNode> trees = bus.topic(stage.channel(), "pubsub.refund:1.0");
    Inbox<String> sent = new Inbox<>();
    bus.topic(stage.channel(), String.class).listen(sent::add);
    Order negative = Order.of("n", "EU", -5);

    assertThatThrownBy(() -> orders.publish(negative))
        .isInstanceOfSatisfying(
            InvalidMessageException.class,
            error -> assertThat(error.violations().get(0).value()).isEqualTo("-5"))
        .hasMessageContainingAll("pubsub.order:1.0", "$.total", "rule: minimum");
    assertThatThrownBy(() -> orders.publishAsync(negative).join())
        .isInstanceOf(InvalidMessageException.class);
    assertThatThrownBy(() -> orders.publish(Order.of(null)))
        .hasMessageContainingAll("id", "required");
    assertThatThrownBy(() -> orders.publish(null)).hasMessage("The payload is null");
    assertThatThrownBy(() -> trees.publish(Json.parse("{\"id\":\"1\",\"idd\":2}")))
        .isInstanceOf(InvalidMessageException.class)
        .hasMessageContaining("idd");

    bus.topic(stage.channel(), String.class).publish("end");
    assertThat(sent.through("end")).containsExactly("end");
  }

  @Scenario
  void aListWithAnInvalidItemSendsNothingAndGivesAnOutcomeForEach(Stage stage) {
    Topic<Order> orders = stage.bus().topic(stage.channel(), Order.class);
    Inbox<String> sent = new Inbox<>();
    orders.listen(order -> sent.add(order.id()));

    PublishListException failure = catchThrowableOfType(
        PublishListException.class,
        () -> orders.publishAll(List.of(Order.of("a"), Order.of("b", "EU", -1), Order.of("c"))));

    assertThat(failure).hasMessageStartingWith("0 of 3 messages were confirmed. Item 1: ");
    assertThat(failure.outcomes())
        .allMatch(outcome -> outcome.receipt() == null)
        .map(PublishListException.Outcome::failure)
        .hasExactlyElementsOfTypes(
            PublishException.class, InvalidMessageException.class, PublishException.class);
    assertThat(((PublishException) requireNonNull(failure.outcomes().get(0).failure()))
            .mayHaveBeenStored())
        .isFalse();
    orders.publish(Order.of("end"));
    assertThat(sent.through("end")).containsExactly("end");
  }

  @Scenario
  void anIdThatIsUsedAgainIsDeliveredAgain(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> inbox = new Inbox<>();
    topic.subscribeWithDelivery("g", (text, delivery) -> inbox.add(delivery.id() + text));

    topic.publish("1", PublishOptions.id("é "));
    topic.publish("2", PublishOptions.id("é "));

    assertThat(inbox.await(2)).containsExactly("é 1", "é 2");
  }

  @Scenario
  void threadsShareATopicAndACallbackMayPublish(Stage stage) {
    Topic<String> topic = stage.bus().topic(stage.channel(), String.class);
    Inbox<String> inbox = new Inbox<>();
    topic.subscribe("g", inbox::add);
    ExecutorService threads = Executors.newFixedThreadPool(8);
    stage.closeLater(threads::shutdown);

    IntStream.range(0, 100)
        .mapToObj(n -> CompletableFuture.supplyAsync(() -> topic.publish("a" + n), threads)
            .thenCompose(receipt -> topic.publishAsync("b" + n))
            .thenApply(receipt -> topic.publish("c" + n)))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(inbox.await(300)).hasSize(300).doesNotHaveDuplicates();
  }

  @Scenario
  void closingWaitsForWhatIsUnconfirmedAndThenRefusesMore(Stage stage) {
    Inbox<String> inbox = new Inbox<>();
    stage.bus().topic(stage.channel(), String.class).subscribe("g", inbox::add);
    Tidings bus = stage.bus();
    Topic<String> topic = bus.topic(stage.channel(), String.class);
    List<CompletableFuture<Receipt>> receipts =
        IntStream.range(0, 200).mapToObj(n -> topic.publishAsync("m" + n)).toList();

    bus.close();

    assertThat(inbox.await(200)).hasSize(200);
    receipts.forEach(CompletableFuture::join);
    assertThatThrownBy(() -> topic.publish("late")).hasMessageContaining("closed");
    assertThatThrownBy(() -> topic.listen(inbox::add)).hasMessageContaining("closed");
  }

  @Scenario
  void whatCannotTravelUnchangedIsRefused(Stage stage) {
    Tidings bus = stage.bus();
    Topic<JsonNode> trees = bus.topic(stage.channel(), JsonNode.class);
    Topic<String> texts = bus.topic(stage.channel(), String.class);
    String halfAnEmoji = "😀".substring(0, 1);

    SoftAssertions.assertSoftly(softly -> Map.<String, ThrowingCallable>of(
            "NaN", () -> trees.publish(DoubleNode.valueOf(Double.NaN)),
            "a missing node", () -> trees.publish(MissingNode.getInstance()),
            "broken text", () -> texts.publish(halfAnEmoji),
            "a broken header", () -> texts.publish("", PublishOptions.header("h", halfAnEmoji)))
        .forEach((what, publish) -> softly
            .assertThat(catchThrowable(publish))
            .as(what)
            .isInstanceOf(InvalidMessageException.class)));
  }
}
