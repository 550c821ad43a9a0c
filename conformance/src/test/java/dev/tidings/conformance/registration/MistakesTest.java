package dev.tidings.conformance.registration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Contract;
import dev.tidings.Delivery;
import dev.tidings.Publish;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Retry;
import dev.tidings.SetupException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.Upcast;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Refund;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** Mistakes in declarations. They are found before a broker is asked, so one broker is enough. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MistakesTest {
  private final Stage stage = new Stage(BrokerKind.ARTEMIS);
  private final Tidings bus = stage.bus();

  @AfterAll
  void close() {
    stage.close();
  }

  /** Checks that one exception lists exactly these problems, one a line. */
  static void assertProblems(ThrowingCallable call, String lines) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SetupException.class,
            e -> assertThat(String.join("\n", e.problems()) + "\n").isEqualTo(lines));
  }

  @Contract(name = "pubsub.refund", version = "1.0")
  record Misspelt(String idd) {}

  @Contract(name = "pubsub.refund", version = "1.0")
  record Mistyped(int id) {}

  @Contract(name = "pubsub.refnd", version = "1.0")
  record NoSuchContract(String id) {}

  @Contract(name = "pubsub.refund", version = "1.7")
  record NoSuchVersion(String id) {}

  @Publisher
  interface Methods {
    void a();

    void b(Order order, String extra);

    boolean c(Order order);

    Receipt d(List<Order> orders);

    void e(Integer number);

    void f(String text);

    @Publish(topic = "x")
    default void g(Order order) {}
  }

  @Test
  void publishingMethods() {
    assertProblems(() -> bus.publisher(Methods.class), """
        Methods.a(): a publishing method takes a payload or a List of them, and then a PublishOptions if it likes
        Methods.b(Order, String): a publishing method takes a payload or a List of them, and then a PublishOptions if it likes
        Methods.c(Order): it must return void, Receipt or CompletableFuture<Receipt>, not boolean
        Methods.d(List): it must return void, List<Receipt> or CompletableFuture<List<Receipt>>, not dev.tidings.Receipt
        Methods.e(Integer): a payload is a class with @Contract, a String or a JsonNode, and Integer is none of them
        Methods.f(String): a String has no contract to name its topic, so the annotation must give one
        Methods.g(Order): @Publish has no effect on a method with a body
        """);
    assertProblems(() -> bus.publisher(Order.class), """
        Order: a publisher is an interface with @Publisher
        """);
  }

  @Publisher
  interface Templates {
    @Publish(topic = "orders.*")
    void a(Order order);

    @Publish(topic = "{region}.placed")
    void b(Order order);

    @Publish(topic = "orders.{regoin}")
    void c(Order order);

    @Publish(topic = "orders.{customer}")
    void d(Order order);

    @Publish(topic = "orders..placed")
    void e(Order order);

    @Publish(topic = "orders.{region")
    void f(Order order);

    @Publish(topic = "orders.{region}")
    void g(String text);

    @Publish(topic = "orders/placed")
    void h(Order order);
  }

  @Test
  void templates() {
    assertProblems(() -> bus.publisher(Templates.class), """
        Templates.a(Order): the topic 'orders.*' has a wildcard, which only a subscriber may use
        Templates.b(Order): the first word of '{region}.placed' is the channel, and cannot be a wildcard or a field
        Templates.c(Order): the topic 'orders.{regoin}' names the field 'regoin', which the schema lacks; did you mean 'region'?
        Templates.d(Order): the topic 'orders.{customer}' names the field 'customer', which is not a string, number or boolean
        Templates.e(Order): the topic 'orders..placed' has an empty word
        Templates.f(Order): the topic 'orders.{region' has a brace that encloses no field
        Templates.g(String): the topic 'orders.{region}' names a field, and a String has none
        Templates.h(Order): 'orders/placed' is not a legal channel name, which is 1 to 80 of A-Z, a-z, 0-9, '_' and '-'; did you mean 'orders-placed'?
        """);
  }

  @Publisher
  interface Classes {
    void a(Misspelt payload);

    void b(Mistyped payload);

    void c(NoSuchContract payload);

    void d(NoSuchVersion payload);
  }

  @Test
  void classesThatDisagreeWithTheirSchemas() {
    assertProblems(() -> bus.publisher(Classes.class), """
        Classes.a(Misspelt): Misspelt.idd ($.idd): the schema has no such property; did you mean 'id'?
        Classes.a(Misspelt): Misspelt ($.id): the schema requires this property, and no field writes it; did you mean 'idd'?
        Classes.b(Mistyped): Mistyped.id ($.id): int is integer in JSON, but the schema says string
        Classes.c(NoSuchContract): no contract pubsub.refnd:1.0: there is no contracts/pubsub.refnd/1.0.json; did you mean 'pubsub.refund'?
        Classes.d(NoSuchVersion): no contract pubsub.refund:1.7: there is no contracts/pubsub.refund/1.7.json; its versions are [1.0]
        """);
  }

  @Subscriber(group = "g")
  static final class Handlers {
    @Subscribe
    void a() {}

    @Subscribe
    void b(Delivery delivery, Order order) {}

    @Subscribe
    Future<String> c(Order order) {
      return new CompletableFuture<>();
    }

    @Subscribe
    void d(List<Order> orders) {}

    @Subscribe
    void e(JsonNode tree) {}

    @Subscribe(where = "totl > 1 AND region = 5")
    void f(Order order) {}

    @Subscribe
    @Retry(delays = "soon")
    void g(Order order) {}
  }

  @Test
  void handlers() {
    assertProblems(() -> bus.subscribe(new Handlers()), """
        Handlers.a(): a handler takes a payload, and then a Delivery if it likes
        Handlers.b(Delivery, Order): a handler takes a payload, and then a Delivery if it likes
        Handlers.c(Order): a handler returns void or a CompletionStage, not Future; otherwise its message would be settled before the work is done
        Handlers.d(List): a payload is a class with @Contract, a String or a JsonNode, and List is none of them
        Handlers.e(JsonNode): a JsonNode has no contract to name its topic, so the annotation must give one
        Handlers.f(Order): where: at character 1: the payload has no field 'totl'; did you mean 'total'?
        Handlers.f(Order): where: at character 23: cannot compare these: region is text, and 5 is a number
        Handlers.g(Order): 'soon' is not a duration above zero, such as 250ms, 30s, 2m, 1h or 7d
        """);
  }

  @Subscriber(broadcast = true)
  static final class Patterns {
    @Subscribe(topic = "orders.pub*")
    void a(Order order) {}

    @Subscribe(topic = "orders.#.placed")
    void b(Order order) {}

    @Subscribe(topic = "#")
    void c(Order order) {}

    @Subscribe(topic = "orders.{region}")
    void d(Order order) {}

    @Subscribe(topic = "orders.")
    void e(Order order) {}

    @Subscribe(topic = "pub*")
    void f(Order order) {}
  }

  @Test
  void patterns() {
    assertProblems(() -> bus.subscribe(new Patterns()), """
        Patterns.a(Order): in the pattern 'orders.pub*', 'pub*' is no wildcard, since a wildcard is a whole word; write 'pub.*' for one more word or 'pub.#' for any number
        Patterns.b(Order): in the pattern 'orders.#.placed', '#' may only be the last word; '*' stands for one word anywhere
        Patterns.c(Order): the first word of '#' is the channel, and cannot be a wildcard or a field
        Patterns.d(Order): in the pattern 'orders.{region}', '{region}' looks like a field, which only a publisher has; write '*'
        Patterns.e(Order): in the pattern 'orders.', a word is empty
        Patterns.f(Order): in the pattern 'pub*', 'pub*' is no wildcard, since a wildcard is a whole word; write 'pub.*' for one more word or 'pub.#' for any number
        """);
  }

  static class Unmarked {
    @Subscribe(topic = "mistakes", name = "same")
    void on(Refund refund) {}
  }

  @Subscriber
  static final class Neither extends Unmarked {}

  @Subscriber(group = "g", broadcast = true)
  static final class Both extends Unmarked {}

  @Subscriber(group = "my group", concurrency = -1)
  static final class Illegal extends Unmarked {}

  @Subscriber(broadcast = true, ordered = true)
  @Retry(delays = "1s")
  static final class Demanding extends Unmarked {}

  @Subscriber(broadcast = true)
  static final class Empty {}

  @Subscriber(group = "split", ordered = true, concurrency = 2)
  static final class Ordered extends Unmarked {}

  @Subscriber(group = "split", concurrency = 3)
  static final class Unordered extends Unmarked {}

  @Subscriber(group = "sound")
  static final class Sound extends Unmarked {}

  @Test
  void subscribersAreAllCheckedAndNoneIsStarted() {
    assertProblems(
        () -> bus.subscribe(
            new Sound(),
            new Unmarked(),
            new Neither(),
            new Both(),
            new Illegal(),
            new Demanding(),
            new Empty(),
            Sound.class,
            new Ordered(),
            new Unordered()),
        """
        Unmarked: it needs @Subscriber(group = ...) or @Subscriber(broadcast = true)
        Neither: @Subscriber must say either group = "..." or broadcast = true
        Both: @Subscriber must say either group = "..." or broadcast = true
        Illegal: 'my group' is not a legal group name, which is 1 to 80 of A-Z, a-z, 0-9, '_' and '-'; did you mean 'my-group'?
        Illegal: concurrency must be from 1 to 1000, not -1
        Demanding: ordered = true needs a group; a broadcast with a concurrency of 1 is in order already
        Demanding: a broadcast has no retries, so @Retry needs a group
        Empty: it has no @Subscribe method
        Sound: pass an instance of it, not the class
        Group split: some of its subscribers say ordered = true, and some do not
        Group split: its subscribers ask for different concurrency: [2, 3]
        Group split: it is ordered, so Refund needs a @Key field
        Group split: two handlers are named 'same'; give one another with @Subscribe(name = ...)
        """);
    assertThat(bus.group("sound", "mistakes").status()).isEmpty();
  }

  @Test
  void aGroupIsStartedWholeAndOnce() {
    Topic<String> topic = bus.topic("started-once", String.class);
    Subscription first = topic.subscribe("g", text -> {});

    assertProblems(() -> topic.subscribe("g", text -> {}), """
        Topic started-once: This bus already runs group g on channel started-once; pass all of a group's subscribers to one subscribe call
        """);
    first.close();
    topic.subscribe("g", text -> {}).close();
  }

  @Contract(name = "evolution.parcel", version = "2.0")
  record Two(String id, int grams) {}

  @Contract(name = "evolution.parcel", version = "3.0")
  record Three(String code, int grams) {}

  static final class Upcasts {
    @Upcast
    Two a(String text) {
      return new Two(text, 1);
    }

    @Upcast
    Two b(Three three) {
      return new Two(three.code(), 1);
    }

    @Upcast
    Three c(Refund refund) {
      return new Three(refund.id(), 1);
    }

    @Upcast
    Three d(Two two) {
      return new Three(two.id(), 1);
    }

    @Upcast
    Three e(Two two) {
      return d(two);
    }
  }

  @Test
  void upcasters() {
    assertProblems(() -> bus.subscribe(new Sound(), new Upcasts()), """
        Upcasts.a(String): an upcaster takes one @Contract class, and returns the class of a later major version of the same contract
        Upcasts.b(Three): an upcaster takes one @Contract class, and returns the class of a later major version of the same contract; this goes from evolution.parcel:3.0 to evolution.parcel:2.0
        Upcasts.c(Refund): an upcaster takes one @Contract class, and returns the class of a later major version of the same contract; this goes from pubsub.refund:1.0 to evolution.parcel:3.0
        Upcasts.e(Two): Upcasts.d(Two) already upcasts version 2 of evolution.parcel
        """);
  }

  @Test
  void callsWithoutAnnotations() {
    assertProblems(
        () -> bus.topic("news.a*", Order.class).where("totl > 1").subscribe("a.b", order -> {}),
        """
        Topic news.a*: 'a.b' is not a legal group name, which is 1 to 80 of A-Z, a-z, 0-9, '_' and '-'; did you mean 'a-b'?
        Topic news.a*: in the pattern 'news.a*', 'a*' is no wildcard, since a wildcard is a whole word; write 'a.*' for one more word or 'a.#' for any number
        Topic news.a*: where: at character 1: the payload has no field 'totl'; did you mean 'total'?
        """);
  }

  @Test
  void groupManagement() {
    assertProblems(() -> bus.group("g", "orders").create("refunds.#", "orders.#.x"), """
        The pattern 'refunds.#' is not on the channel orders
        in the pattern 'orders.#.x', '#' may only be the last word; '*' stands for one word anywhere
        """);
  }

  @Contract(name = "pubsub.change", version = "1.0")
  record Change<T>(T after) {}

  @Subscriber(group = "g")
  static final class Vague<T> {
    @Subscribe
    void variable(Change<T> change) {}

    @Subscribe
    void wildcard(Change<?> change) {}
  }

  @Test
  void aPayloadWhoseTypeArgumentIsUnknown() {
    assertThatThrownBy(() -> bus.subscribe(new Vague<Order>()))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll(
            "Vague.variable(Change)", "Vague.wildcard(Change)", "name the class");
  }
}
