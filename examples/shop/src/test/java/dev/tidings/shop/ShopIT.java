package dev.tidings.shop;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.conformance.database.Postgres;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.contracts.Contracts;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.Usage;
import dev.tidings.tck.rig.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs the packaged shop as its page describes: three processes, a registry and either broker. */
class ShopIT {
  private static final String CLI = "../../cli/target/tidings.jar";
  private static final int REGISTRY_PORT = Ports.free();
  private static final String REGISTRY = "http://127.0.0.1:" + REGISTRY_PORT;

  private static Jar registry;

  private final int port = Ports.free();
  private final Map<String, String> databases = new HashMap<>();

  @BeforeAll
  static void startRegistry(@TempDir Path data) throws IOException {
    registry =
        Jar.run(CLI, "registry", "registry", "serve", "--port=" + REGISTRY_PORT, "--data=" + data);
    registry.awaitOutput(":" + REGISTRY_PORT);
    RegistryClient.at(REGISTRY)
        .register(Contracts.inFolder(Path.of("src/main/resources/contracts")));
  }

  @AfterAll
  static void stopRegistry() {
    registry.close();
  }

  @ParameterizedTest
  @EnumSource(BrokerKind.class)
  void everyCommittedOrderIsBilledAndShippedOnce(BrokerKind kind) throws Exception {
    try (TestBroker broker = kind.start();
        Jar shipping = start("shipping", broker);
        Jar billing = start("billing", broker);
        Jar orders = start("orders", broker)) {
      List.of(shipping, billing, orders).forEach(service -> service.awaitOutput("Started Shop"));

      assertThat(order("tea", 2).statusCode()).isEqualTo(200);
      HttpResponse<String> refused = order("tea", 0);
      assertThat(refused.statusCode()).isEqualTo(400);
      assertThat(refused.body()).contains("$.quantity");
      shipping.awaitOutput("billed at 9.00");

      broker.kill();
      assertThat(order("coffee", 1).statusCode()).isEqualTo(200);
      broker.start();
      await()
          .atMost(90, SECONDS)
          .until(() -> column("shipping", "order_id FROM shipments").size() >= 2);

      assertThat(column("billing", "amount FROM invoices")).containsExactly("7.25", "9.00");
      assertThat(column("shipping", "order_id FROM shipments"))
          .isEqualTo(column("orders", "id FROM orders"));
      await()
          .atMost(60, SECONDS)
          .untilAsserted(() -> assertThat(
                  RegistryClient.at(REGISTRY).whoUses("shop.invoice.issued", profile(broker)))
              .extracting(Usage::service)
              .containsExactlyInAnyOrder("billing", "shipping"));
    }
  }

  private Jar start(String service, TestBroker broker) throws IOException {
    databases.put(service, Postgres.newDatabase());
    return Jar.run(
        "target/shop.jar",
        service + "-" + profile(broker),
        service,
        "--spring.profiles.active=" + profile(broker),
        "--" + profile(broker) + ".port=" + broker.port(),
        "--server.port=" + port,
        "--spring.datasource.url=" + databases.get(service),
        "--tidings.environment=" + profile(broker),
        "--tidings.registry.url=" + REGISTRY);
  }

  private static String profile(TestBroker broker) {
    return broker.kind().name().toLowerCase(Locale.ROOT);
  }

  private HttpResponse<String> order(String product, int quantity) throws Exception {
    URI orders = URI.create(
        "http://127.0.0.1:" + port + "/orders?product=" + product + "&quantity=" + quantity);
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(orders)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }

  private List<String> column(String service, String columnFromTable) {
    return JdbcClient.create(new DriverManagerDataSource(databases.get(service)))
        .sql("SELECT " + columnFromTable + " ORDER BY 1")
        .query(String.class)
        .list();
  }
}
