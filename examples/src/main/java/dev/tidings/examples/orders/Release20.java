package dev.tidings.examples.orders;

import dev.tidings.Contract;
import dev.tidings.Delivery;
import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Upcast;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** 2.0 gives the total a currency. That would break readers of 1.x, so it takes a new major. */
final class Release20 {
  private Release20() {}

  record Money(BigDecimal amount, String currency) {}

  @Contract(name = "order.placed", version = "2.0")
  record Order(String id, Money total, @Nullable String coupon) {}

  @Publisher
  interface Shop {
    void place(Order order);
  }

  @Subscriber(group = "billing")
  static class Billing {
    @Subscribe
    void charge(Order order, Delivery delivery) {
      System.out.printf(
          "  billing 2.0 charges %s, written in %s: %s %s%n",
          order.id(), delivery.version(), order.total().amount(), order.total().currency());
    }

    /** Lets the handler above take every 1.x order too. */
    @Upcast
    Order fromVersion1(Release11.Order old) {
      return new Order(old.id(), new Money(old.total(), "EUR"), old.coupon());
    }
  }
}
