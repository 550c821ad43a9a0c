package dev.tidings.examples.registry;

import static dev.tidings.examples.Demo.waitUntil;

import dev.tidings.Contract;
import dev.tidings.Tidings;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.server.RegistryServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Registers versions, has a breaking one refused, and deprecates one that a service still reads.
 */
public final class Main {
  private static final ContractId OLD = ContractId.parse("order.placed:1.0");
  private static final ContractId CURRENT = ContractId.parse("order.placed:1.1");
  private static final String TOTAL_AS_TEXT = """
      {
        "type": "object",
        "required": ["id", "total"],
        "properties": {
          "id": {"type": "string", "minLength": 1},
          "total": {"type": "string"},
          "coupon": {"type": "string"}
        }
      }
      """;

  @Contract(name = "order.placed", version = "1.0")
  record OldOrder(String id, BigDecimal total) {}

  @Contract(name = "order.placed", version = "1.1")
  record Order(String id, BigDecimal total, @Nullable String coupon) {}

  private Main() {}

  /** Takes an empty folder for the registry's data, and then {@code --console} to stay up. */
  public static void main(String[] args) throws InterruptedException {
    try (RegistryServer server =
            RegistryServer.builder().data(Path.of(args[0])).port(0).start();
        Tidings shop = service("shop", server);
        Tidings invoicing = service("invoicing", server);
        Tidings shipping = service("shipping", server)) {
      RegistryClient registry = RegistryClient.at(server.url());
      register(registry);

      System.out.println("\nServices report what they publish and subscribe to.");
      invoicing.topic("order.placed", OldOrder.class).subscribe("invoicing", order -> {});
      shipping.topic("order.placed", Order.class).subscribe("shipping", order -> {});
      shop.topic("order.placed", Order.class).publish(new Order("A", BigDecimal.TEN, null));
      waitUntil(() -> registry.whoUses(OLD.name(), null).size() >= 3);
      registry.whoUses(OLD.name(), null).forEach(use -> System.out.println("  " + use.describe()));

      deprecate(registry);

      if (List.of(args).contains("--console")) {
        System.out.println("\nThe console is at " + server.url() + " until you press Ctrl-C.");
        server.join();
      }
    }
  }

  private static void register(RegistryClient registry) {
    Contracts contracts = Contracts.onClassPath(Main.class.getClassLoader());
    registry
        .register(Registration.of(contracts, List.of(OLD.name())))
        .added()
        .forEach(id -> System.out.println("Registered " + id + "."));

    System.out.println("\nSomeone makes the total a string, and calls that 1.2.");
    try {
      registry.register(Contracts.of(Map.of("order.placed/1.2.json", TOTAL_AS_TEXT)));
    } catch (RegistryException.Refused refused) {
      System.out.print(("Refused: " + refused.problems().get(0).message()).indent(2));
    }
  }

  private static void deprecate(RegistryClient registry) {
    Deprecation why = new Deprecation(
        "it has no coupon", CURRENT, LocalDate.now(ZoneOffset.UTC).plusMonths(6));
    System.out.println(
        "\n" + OLD + " is now " + registry.deprecate(OLD, why).state() + ": " + why.describe());
    try {
      registry.retire(OLD);
    } catch (RegistryException.Refused refused) {
      System.out.println(
          "  " + refused.summary() + " yet: " + refused.problems().get(0).message());
    }
  }

  /** Each of these stands for a process. */
  private static Tidings service(String name, RegistryServer server) {
    return Tidings.builder()
        .service(name)
        .set("environment", "demo")
        .set("registry.url", server.url().toString())
        .connect();
  }
}
