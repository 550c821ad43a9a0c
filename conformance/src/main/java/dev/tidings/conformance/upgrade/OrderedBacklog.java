package dev.tidings.conformance.upgrade;

import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Messages that wait for an ordered group, the first of them after several hand-overs. */
final class OrderedBacklog implements Format {
  private static final String TOPIC = "ordered.item";
  private static final int COUNT = 1000;
  private static final int HAND_OVERS = 5;

  @Subscriber(group = "ordered", ordered = true)
  record Ordered(Topic.DeliveryHandler<Item> handler) {
    @Subscribe(topic = TOPIC)
    void on(Item item, Delivery delivery) throws Exception {
      handler.handle(item, delivery);
    }
  }

  @Override
  public String name() {
    return "Ordered backlog";
  }

  @Override
  public List<String> store(Environment environment) {
    Ordered failing = new Ordered((item, delivery) -> {
      throw new IOException("planned");
    });
    try (Tidings bus = environment.bus().connect()) {
      bus.subscribe(failing).close();
      List<String> published = Item.publish(bus, TOPIC, 0, COUNT);
      for (int i = 0; i < HAND_OVERS; i++) {
        try (Subscription instance = bus.subscribe(failing)) {
          Environment.await("the instance is active", () -> instance.counts().failed() > 0);
        }
      }
      return Item.byKey(published);
    }
  }

  @Override
  public List<String> open(Environment environment) {
    Queue<String> found = new ConcurrentLinkedQueue<>();
    try (Tidings bus = environment.bus().connect()) {
      Subscription subscription =
          bus.subscribe(new Ordered((item, delivery) -> found.add(item.describe(delivery))));
      Environment.await("the backlog is handled", () -> found.size() >= COUNT);
      subscription.close();
      Environment.awaitEmpty(bus.group("ordered", "ordered"));
    }
    return Item.byKey(found);
  }
}
