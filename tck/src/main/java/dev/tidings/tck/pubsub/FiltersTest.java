package dev.tidings.tck.pubsub;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.PublishOptions;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Subscription.Counts;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.tck.support.Inbox;
import dev.tidings.tck.support.Order;
import dev.tidings.tck.support.Scenario;
import dev.tidings.tck.support.Stage;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

class FiltersTest {
  @Subscriber(group = "g")
  record Picky(Inbox<String> seen) {
    @Subscribe(topic = "picky.#", where = "customer.tier = 'gold' AND total > 100")
    void gold(Order order) {
      seen.add("gold " + order.id());
    }

    @Subscribe(
        topic = "picky.#",
        where = "$header.x-rush = 'yes' AND $source = 'shop' AND $topic = 'picky.US'"
            + " AND $type = 'pubsub.order' AND $version = '1.0'")
    void rush(Order order) {
      seen.add("rush " + order.id());
    }
  }

  @Scenario
  void aFilterReadsThePayloadAndTheMetadata(Stage stage) {
    Tidings bus = stage.bus("service=shop");
    Inbox<String> seen = new Inbox<>();
    Subscription subscription = bus.subscribe(new Picky(seen));
    Topic<Order> orders = bus.topic("picky.{region}", Order.class);
    Order.Customer gold = new Order.Customer("gold");

    orders.publish(new Order("at the limit", "EU", new BigDecimal("100.00"), gold));
    orders.publish(new Order("over it", "EU", new BigDecimal("100.01"), gold));
    orders.publish(Order.of("no customer", "US", 500));
    orders.publish(Order.of("wrong topic", "EU", 1), PublishOptions.header("x-rush", "yes"));
    orders.publish(Order.of("hurried", "US", 1), PublishOptions.header("x-rush", "yes"));

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(2, 3, 0, 0, 0)));
    assertThat(seen.now()).containsExactly("gold over it", "rush hurried");
  }

  @Scenario
  void aNewFilterKeepsTheBacklog(Stage stage) {
    Topic<Order> orders = stage.bus().topic(stage.channel(), Order.class);
    orders.subscribe("g", order -> {}).close();
    orders.publishAll(IntStream.range(0, 10)
        .mapToObj(n -> Order.of("o" + n, n % 2 == 0 ? "EU" : "US", 1))
        .toList());

    Inbox<String> ids = new Inbox<>();
    Subscription subscription =
        orders.where("region = 'EU'").subscribe("g", order -> ids.add(order.id()));

    eventually(() -> assertThat(subscription.counts()).isEqualTo(new Counts(5, 5, 0, 0, 0)));
    assertThat(ids.now()).containsExactly("o0", "o2", "o4", "o6", "o8");
  }

  @Scenario
  void anInstanceWithANewFilterRunsBesideAnOldOne(Stage stage) {
    Topic<Order> orders = stage.bus().topic(stage.channel(), Order.class);
    Inbox<Order> handled = new Inbox<>();
    Subscription old = orders.subscribe("g", handled::add);
    Subscription young = stage
        .bus()
        .topic(stage.channel(), Order.class)
        .where("region = 'EU'")
        .subscribe("g", handled::add);
    List<Order> european =
        IntStream.range(0, 40).mapToObj(n -> Order.of("o" + n)).toList();

    european.forEach(orders::publish);

    assertThat(handled.await(40)).containsExactlyInAnyOrderElementsOf(european);
    assertThat(old.counts().handled()).isPositive();
    assertThat(young.counts().handled()).isPositive();
  }
}
