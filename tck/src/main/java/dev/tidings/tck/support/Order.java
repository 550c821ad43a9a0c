package dev.tidings.tck.support;

import dev.tidings.Contract;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The everyday payload. */
@Contract(name = "pubsub.order", version = "1.0")
public record Order(
    String id, String region, BigDecimal total, @Nullable Customer customer) {
  public record Customer(String tier) {}

  public static Order of(String id) {
    return of(id, "EU", 10);
  }

  public static Order of(String id, String region, int total) {
    return new Order(id, region, BigDecimal.valueOf(total), null);
  }
}
