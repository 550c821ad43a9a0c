package dev.tidings.benchmarks.work;

import dev.tidings.Contract;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The event that every contender sends: about 1 KB of JSON. */
@Contract(name = Order.CONTRACT, version = "1.0")
public record Order(
    long seq,
    long sentNanos,
    String orderId,
    Status status,
    Instant placedAt,
    String currency,
    BigDecimal total,
    @Nullable String note,
    Customer customer,
    List<Item> items) {
  public static final String CONTRACT = "bench.order";

  public enum Status {
    NEW,
    PAID,
    SHIPPED,
    CANCELLED
  }

  public record Address(String street, String city, String postcode, String country) {}

  public record Customer(String id, String name, String email, Address address) {}

  public record Item(String sku, String description, int quantity, BigDecimal unitPrice) {}

  private static final Instant PLACED = Instant.parse("2030-01-31T09:30:00.123Z");
  private static final BigDecimal TOTAL = new BigDecimal("299.85");
  private static final Customer CUSTOMER = new Customer(
      "C-1029384",
      "Example Trading Company",
      "orders@example.com",
      new Address("12 Harbour Street", "Rotterdam", "3011 AA", "NL"));
  private static final List<Item> ITEMS = IntStream.rangeClosed(1, 5)
      .mapToObj(i -> new Item(
          "SKU-A0B1C" + i,
          "Stainless steel water bottle with a bamboo lid, size " + i,
          i,
          new BigDecimal("19.99")))
      .toList();

  /** Gives the order with this number, stamped with the present. */
  public static Order number(int seq) {
    return new Order(
        seq,
        System.nanoTime(),
        "ORD-" + (10_000_000 + seq % 80_000_000),
        Status.PAID,
        PLACED,
        "EUR",
        TOTAL,
        "Leave it at the reception desk if nobody answers.",
        CUSTOMER,
        ITEMS);
  }
}
