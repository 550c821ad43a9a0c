package dev.tidings.registry.server;

import static dev.tidings.registry.server.OnEachDatabase.ORDER;
import static dev.tidings.registry.server.OnEachDatabase.ORDER_WITH_NOTE;
import static dev.tidings.registry.server.OnEachDatabase.files;
import static dev.tidings.registry.server.OnEachDatabase.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.tidings.Contract;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.manifest.Manifest.Interest;
import dev.tidings.manifest.Manifest.Publication;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.Usage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A real service on a real broker, with a registry that works, is stopped, or hangs. */
class ReportingTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Contract(name = "order", version = "1.0")
  public record Order(String id, String status) {}

  @TempDir
  Path folder;

  private static Tidings connect(int registryPort) {
    return Tidings.builder()
        .url("embedded:")
        .service("shop")
        .set("environment", "prod")
        .set("registry.url", "http://127.0.0.1:" + registryPort)
        .contracts(Contracts.of(
            files("order/1.0.json", ORDER, "parcel/1.0.json", ORDER, "refund/1.0.json", ORDER)
                .files()))
        .connect();
  }

  private static void sendAndReceive(Tidings bus) throws InterruptedException {
    BlockingQueue<Order> received = new LinkedBlockingQueue<>();
    Topic<Order> orders = bus.topic("order", Order.class);
    orders.subscribe("packing", received::add);
    orders.publish(new Order("1", "new"));
    assertThat(received.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS))
        .isEqualTo(new Order("1", "new"));
  }

  /** A short job, which exits as soon as it is done. */
  public static final class Job {
    private Job() {}

    public static void main(String[] arguments) throws Exception {
      try (Tidings bus = connect(Integer.parseInt(arguments[0]))) {
        sendAndReceive(bus);
        JsonNode message = Json.parse("{\"id\": \"1\", \"status\": \"new\"}");
        bus.topic("parcel", "parcel:1.0").publish(message);
        bus.topic("refund", "refund:1.0").publish(message);
      }
      System.out.println("done");
      System.exit(0);
    }
  }

  @Test
  void aServiceStartsWithoutItsRegistryAndReportsOnceThatIsUp() throws Exception {
    int port = Tools.freePort();
    RegistryClient registry = RegistryClient.at("http://127.0.0.1:" + port);
    Tidings bus = connect(port);
    try {
      sendAndReceive(bus);
      try (RegistryServer server = RegistryServer.builder()
          .port(port)
          .data(folder)
          .heartbeat(Duration.ofMillis(500))
          .start()) {
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(registry.services("prod"))
                .singleElement()
                .satisfies(deployment -> {
                  assertThat(deployment.instances()).isEqualTo(1);
                  assertThat(deployment.manifest().subscribes())
                      .extracting(Interest::group, Interest::version)
                      .containsExactly(tuple("packing", "1.0"));
                }));

        registry.removeService("shop", null);
        bus.topic("news", String.class).publish("grown");
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(registry.services("prod"))
                .singleElement()
                .satisfies(deployment -> assertThat(deployment.manifest().publishes())
                    .extracting(Publication::topic)
                    .containsExactly("news", "order")));
        Instant seen = registry.services("prod").get(0).lastSeen();
        await()
            .atMost(PATIENCE)
            .until(() -> registry.services("prod").get(0).lastSeen().isAfter(seen.plusSeconds(1)));

        bus.close();
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(registry.services("prod"))
                .extracting(Deployment::instances)
                .containsExactly(0));
      }
    } finally {
      bus.close();
    }
  }

  @Test
  void aRegistryThatHangsHoldsUpNothing() throws Exception {
    try (ServerSocket hanging = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      hanging.setSoTimeout((int) PATIENCE.toMillis());
      Tidings bus = connect(hanging.getLocalPort());
      bus.topic("news", String.class).listen(text -> {});
      try (bus;
          Socket call = hanging.accept()) {
        sendAndReceive(bus);
        bus.close();

        // Had any of that waited for the call, it would have timed out and been closed by now.
        call.setSoTimeout(100);
        assertThatThrownBy(() -> call.getInputStream().readAllBytes())
            .isInstanceOf(java.net.SocketTimeoutException.class);
      }
      assertThatThrownBy(() -> RegistryClient.at("http://127.0.0.1:" + hanging.getLocalPort())
              .withTimeout(Duration.ofMillis(100))
              .contracts())
          .isInstanceOf(RegistryException.Unreachable.class)
          .hasMessageContaining("no answer within 100 ms");
    }
  }

  @Test
  void aShortJobIsSeenAndToldOnceOfEachVersionYetNeverStopped() throws Exception {
    try (RegistryServer server = RegistryServer.builder()
        .port(0)
        .data(folder)
        .heartbeat(Duration.ofMillis(100))
        .start()) {
      RegistryClient registry = RegistryClient.at(server.url());
      registry.register(files(
          "order/1.0.json", ORDER, "parcel/1.0.json", ORDER, "refund/1.0.json", ORDER_WITH_NOTE));
      registry.deprecate(id("order:1.0"), new Deprecation("too old: move on", null, null));
      registry.deprecate(id("parcel:1.0"), new Deprecation("gone", null, null));
      registry.retire(id("parcel:1.0"));

      List<String> output = Tools.run(
              Tools.java(Job.class, Integer.toString(server.url().getPort())))
          .lines()
          .toList();

      assertThat(output).contains("done");
      assertThat(output)
          .filteredOn(line -> line.contains("order:1.0"))
          .singleElement()
          .asString()
          .contains("WARN", "which is deprecated: too old: move on");
      assertThat(output)
          .filteredOn(line -> line.contains("parcel:1.0"))
          .singleElement()
          .asString()
          .contains("ERROR", "which is retired: gone");
      assertThat(output)
          .filteredOn(line -> line.contains("refund:1.0"))
          .singleElement()
          .asString()
          .contains("ERROR", "is not the registered one: its fingerprint");
      assertThat(registry.whoUses("refund", "prod"))
          .extracting(Usage::service, Usage::running)
          .containsExactly(tuple("shop", false));
    }
  }
}
