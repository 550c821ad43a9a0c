package dev.tidings.testkit;

import dev.tidings.Contract;
import dev.tidings.Key;
import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import java.math.BigDecimal;

/** A small service to test. */
final class Parcels {
  private Parcels() {}

  @Contract(name = "parcel.sent", version = "1.0")
  record Sent(@Key String id, int grams) {}

  @Contract(name = "parcel.billed", version = "1.0")
  record Billed(String id, BigDecimal price) {}

  @Publisher
  interface Bills {
    void issue(Billed bill);
  }

  @Subscriber(group = "billing")
  record Billing(Bills bills) {
    @Subscribe(where = "grams > 20")
    void on(Sent parcel) {
      if (parcel.grams() > 30_000) {
        throw new IllegalStateException("too heavy to price");
      }
      bills.issue(new Billed(parcel.id(), BigDecimal.valueOf(parcel.grams(), 2)));
    }
  }
}
