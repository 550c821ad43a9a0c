package dev.tidings.tck.pubsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.Contract;
import dev.tidings.DeadLetter;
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
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** Placeholders in annotations, topics and filters. */
class PlaceholdersTest {
  @Contract(name = "${app.contract}", version = "${app.version:1.0}")
  record Placed(String id, String region, BigDecimal total) {}

  @Publisher
  interface Orders {
    @Publish(topic = "${app.channel}.${app.site}.{id}")
    Receipt place(Placed order);
  }

  @Subscriber(group = "billing-${app.stage}")
  @Retry(delays = "${app.delays:50ms}")
  static class Billing {
    @Subscribe(
        topic = "${app.channel}.${app.site}.*",
        where = "region = '${app.region}' AND total > ${app.least}",
        name = "bill-${app.stage}")
    void on(Placed order) {
      throw new IllegalStateException("got " + order.id());
    }
  }

  private static Tidings bus(Stage stage, Map<String, String> values) {
    return stage.closeLater(stage.builder().placeholders(values::get).connect());
  }

  @Scenario
  void everyTextIsResolvedAndAValueStaysText(Stage stage) {
    String region = "x' OR 'a' = 'a";
    Tidings bus = bus(
        stage,
        Map.of(
            "app.contract",
            "pubsub.order",
            "app.channel",
            stage.channel(),
            "app.site",
            "St. #",
            "app.stage",
            "blue",
            "app.region",
            region,
            "app.least",
            "5"));
    Subscription subscription = bus.subscribe(new Billing());
    Orders orders = bus.publisher(Orders.class);

    orders.place(new Placed("elsewhere", "EU", BigDecimal.TEN));
    orders.place(new Placed("small", region, BigDecimal.ONE));
    Receipt receipt = orders.place(new Placed("wanted", region, BigDecimal.TEN));

    assertThat(receipt.topic()).isEqualTo(stage.channel() + "." + Topic.word("St. #") + ".wanted");
    assertThat(Inbox.deadLetters(bus.group("billing-${app.stage}", "${app.channel}"), 1))
        .extracting(DeadLetter::id, DeadLetter::handler, DeadLetter::attempts)
        .containsExactly(tuple(receipt.id(), "bill-blue", 2));
    assertThat(subscription.counts().skipped()).isEqualTo(2);
  }

  @Scenario
  void aTopicWithoutAnnotationsHasThemToo(Stage stage) {
    Tidings bus = bus(stage, Map.of("all", stage.channel() + ".#", "region", "5%_"));
    Inbox<Order> inbox = new Inbox<>();
    bus.topic("${all}", Order.class)
        .where("region LIKE '${region}%'")
        .subscribe("${group:g}", inbox::add);

    bus.topic(stage.channel() + ".{id}", Order.class)
        .publishAll(List.of(Order.of("no", "5xy", 1), Order.of("yes", "5%_ off", 1)));

    assertThat(inbox.await(1)).map(Order::id).containsExactly("yes");
  }

  @Scenario
  void oneThatNothingResolvesIsRefusedByName(Stage stage) {
    Tidings bus = bus(
        stage,
        Map.of(
            "app.stage",
            "blue",
            "app.contract",
            "pubsub.order",
            "app.channel",
            "c",
            "app.site",
            "s"));

    assertThatThrownBy(() -> bus.subscribe(new Billing()))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("Billing.on(Placed): where", "${app.region}", "APP_REGION");
    assertThatThrownBy(() -> bus.topic("ph.${region}", Order.class))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("nothing resolves the placeholder ${region}");
  }
}
