package dev.tidings.examples.orders;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.Contract;
import dev.tidings.Delivery;
import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** 1.1 adds an optional coupon. That is compatible both ways, so either service may go first. */
final class Release11 {
  private Release11() {}

  @Contract(name = "order.placed", version = "1.1")
  record Order(String id, BigDecimal total, @Nullable String coupon) {}

  @Publisher
  interface Shop {
    void place(Order order);
  }

  @Subscriber(group = "billing")
  static class Billing {
    @Subscribe
    void charge(Order order, Delivery delivery) {
      System.out.printf(
          "  billing 1.1 charges %s, written in %s: %s EUR, coupon %s%n",
          order.id(),
          delivery.version(),
          order.total(),
          requireNonNullElse(order.coupon(), "none"));
    }
  }
}
