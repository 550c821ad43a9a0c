package dev.tidings.registry.server;

import static dev.tidings.registry.server.Service.service;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.TidingsException;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.State;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class CrashTest extends OnEachDatabase {
  /** A server in a process of its own, which ends with its parent. */
  public static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      try (RegistryServer server = on(arguments[0]).start()) {
        System.out.println(server.url());
        System.in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  @Test
  void aDatabaseOfALaterReleaseIsRefused() {
    String url = storage.startsWith("jdbc:")
        ? storage
        : "jdbc:sqlite:" + Path.of(storage, "registry.db").toUri();
    Jdbi.create(url)
        .useHandle(sql -> sql.execute(
            "INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)"
                + " VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', 'test', 0, TRUE)"));

    assertThatThrownBy(() -> serve(storage))
        .isInstanceOf(TidingsException.class)
        .hasMessageContaining("99");
  }

  @Test
  void nothingAcknowledgedIsMissingAfterAKill() throws Exception {
    String own = newStorage();
    Process process = Tools.java(Child.class, own)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
    AtomicInteger acknowledged = new AtomicInteger();
    try {
      RegistryClient doomed = RegistryClient.at(process.inputReader(UTF_8).readLine());
      CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
        for (int i = 0; i < 10_000; i = acknowledged.incrementAndGet()) {
          doomed.register(
              files("c" + i + "/1.0.json", ORDER, "c" + i + "/2.0.json", ORDER_WITH_REFUNDS));
          doomed.deprecate(id("c" + i + ":1.0"), new Deprecation("old", null, null));
          doomed.report(service("s" + i).publishes("c", "c" + i + ":2.0").manifest(), "prod");
        }
      });
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> acknowledged.get() >= 20 || writer.isDone());
      process.destroyForcibly().waitFor();
      assertThatThrownBy(writer::join).hasCauseInstanceOf(RegistryException.Unreachable.class);
    } finally {
      process.destroyForcibly();
    }

    RegistryClient restarted = serve(own);
    assertThat(acknowledged.get()).isGreaterThanOrEqualTo(20);
    for (int i = 0; i < acknowledged.get(); i++) {
      assertThat(restarted.contract("c" + i).versions())
          .extracting(ContractVersion::state)
          .containsExactly(State.DEPRECATED, State.ACTIVE);
      assertThat(restarted.whoUses("c" + i, null)).hasSize(1);
      assertThat(restarted.audit("c" + i, null, 10)).hasSize(3);
    }
    assertThat(restarted.contracts())
        .as("nothing is half done")
        .allSatisfy(contract -> assertThat(contract.versions()).hasSize(2));
    assertThat(restarted.register(files("after/1.0.json", ORDER)).added()).hasSize(1);
  }
}
