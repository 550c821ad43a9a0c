package dev.tidings.examples.orders;

import static dev.tidings.examples.Demo.waitUntil;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.math.BigDecimal;

/** Rolls out each release, with no pause in selling and no order lost. */
public final class Main {
  private static final BigDecimal PRICE = new BigDecimal("19.90");

  private Main() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws InterruptedException {
    try (Tidings shops = service("shop");
        Tidings first = service("billing");
        Tidings second = service("billing");
        Tidings third = service("billing")) {
      var shop10 = shops.publisher(Release10.Shop.class);
      var shop11 = shops.publisher(Release11.Shop.class);
      var shop20 = shops.publisher(Release20.Shop.class);

      System.out.println("Everything is on 1.0.");
      Subscription billing10 = first.subscribe(new Release10.Billing());
      shop10.place(new Release10.Order("A", PRICE));
      waitUntil(() -> billing10.counts().handled() >= 1);

      System.out.println(
          "One shop moves to 1.1. Billing 1.0 reads its orders, without the coupon.");
      shop11.place(new Release11.Order("B", PRICE, "SPRING"));
      waitUntil(() -> billing10.counts().handled() >= 2);

      System.out.println("Billing moves to 1.1, and reads both shops.");
      Subscription billing11 = second.subscribe(new Release11.Billing());
      billing10.close();
      shop10.place(new Release10.Order("C", PRICE));
      shop11.place(new Release11.Order("D", PRICE, "SPRING"));
      waitUntil(() -> billing11.counts().handled() >= 2);

      System.out.println(
          "A shop moves to 2.0 too early. Billing 1.1 does not misread its order, and the broker keeps it.");
      shop20.place(new Release20.Order("E", new Release20.Money(PRICE, "CHF"), null));
      waitUntil(() -> billing11.counts().retried() >= 1);

      System.out.println(
          "Billing moves to 2.0. It gets the kept order, and upcasts those of the old shops.");
      Subscription billing20 = third.subscribe(new Release20.Billing());
      billing11.close();
      shop10.place(new Release10.Order("F", PRICE));
      shop11.place(new Release11.Order("G", PRICE, "SPRING"));
      waitUntil(() -> billing20.counts().handled() >= 3);
    }
  }

  /** Each of these stands for a process. */
  private static Tidings service(String name) {
    return Tidings.builder().service(name).connect();
  }
}
