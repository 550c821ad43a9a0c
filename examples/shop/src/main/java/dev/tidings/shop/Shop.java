package dev.tidings.shop;

import dev.tidings.shop.billing.Billing;
import dev.tidings.shop.orders.Orders;
import dev.tidings.shop.shipping.Shipping;
import java.util.Map;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts one of the three services, which share a jar only to keep the example short. */
public final class Shop {
  private static final Map<String, Class<?>> SERVICES =
      Map.of("orders", Orders.class, "billing", Billing.class, "shipping", Shipping.class);

  private Shop() {}

  /** Takes the service's name, and then Spring's arguments. */
  public static void main(String[] args) {
    Class<?> service = args.length == 0 ? null : SERVICES.get(args[0]);
    if (service == null) {
      System.err.println(
          "Usage: java -jar shop.jar orders|billing|shipping --spring.profiles.active=artemis|rabbitmq");
      System.exit(2);
      return;
    }
    new SpringApplicationBuilder(service)
        .properties("spring.application.name=" + args[0])
        .web(service == Orders.class ? WebApplicationType.SERVLET : WebApplicationType.NONE)
        .run(args);
  }
}
