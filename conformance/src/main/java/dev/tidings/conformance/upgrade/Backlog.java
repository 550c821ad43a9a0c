package dev.tidings.conformance.upgrade;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Messages that wait for a plain group. */
final class Backlog implements Format {
  private static final String TOPIC = "backlog.item";
  private static final int COUNT = 1000;

  @Override
  public String name() {
    return "Backlog";
  }

  @Override
  public List<String> store(Environment environment) {
    try (Tidings bus = environment.bus().connect()) {
      bus.topic(TOPIC, Item.class).subscribe("plain", item -> {}).close();
      return Item.publish(bus, TOPIC, 0, COUNT).stream().sorted().toList();
    }
  }

  @Override
  public List<String> open(Environment environment) {
    Queue<String> found = new ConcurrentLinkedQueue<>();
    try (Tidings bus = environment.bus().connect()) {
      Subscription subscription = bus.topic(TOPIC, Item.class)
          .subscribeWithDelivery("plain", (item, delivery) -> found.add(item.describe(delivery)));
      Environment.await("the backlog is handled", () -> found.size() >= COUNT);
      subscription.close();
      Environment.awaitEmpty(bus.group("plain", "backlog"));
    }
    return found.stream().sorted().toList();
  }
}
