package dev.tidings.spring.post;

import dev.tidings.Contract;
import dev.tidings.Publisher;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Component;

/** A small application, written as a user would write it. */
@SpringBootApplication(
    excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
public class Post {
  @Contract(name = "parcel.sent", version = "1.0")
  public record Sent(String id, int grams) {}

  @Contract(name = "parcel.billed", version = "1.0")
  public record Billed(String id, int price) {}

  @Publisher
  public interface Bills {
    void issue(Billed bill);
  }

  @Component
  public static class Tariff {
    public int price(int grams) {
      if (grams > 30_000) {
        throw new IllegalStateException("too heavy to price");
      }
      return grams / 100;
    }
  }

  @Component
  @Subscriber(group = "billing")
  record Billing(Tariff tariff, Bills bills) {
    @Subscribe
    void on(Sent parcel) {
      bills.issue(new Billed(parcel.id(), tariff.price(parcel.grams())));
    }
  }
}
