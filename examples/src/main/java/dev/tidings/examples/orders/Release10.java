package dev.tidings.examples.orders;

import dev.tidings.Contract;
import dev.tidings.Delivery;
import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import java.math.BigDecimal;

/** The services as first written. */
final class Release10 {
  private Release10() {}

  @Contract(name = "order.placed", version = "1.0")
  record Order(String id, BigDecimal total) {}

  @Publisher
  interface Shop {
    void place(Order order);
  }

  @Subscriber(group = "billing")
  static class Billing {
    @Subscribe
    void charge(Order order, Delivery delivery) {
      System.out.printf(
          "  billing 1.0 charges %s, written in %s: %s EUR%n",
          order.id(), delivery.version(), order.total());
    }
  }
}
