package dev.tidings.registry.server;

import static dev.tidings.registry.server.Service.service;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.conformance.database.Postgres;
import dev.tidings.contracts.ContractId;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.Report;
import dev.tidings.registry.State;
import dev.tidings.registry.Usage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LifecycleTest extends OnEachDatabase {
  private static final Duration BEAT = Duration.ofSeconds(20);
  private static final ContractId V1 = id("order:1.0");
  private static final Deprecation WHY =
      new Deprecation("it has no refunds", id("order:2.0"), LocalDate.parse("2030-06-30"));
  private static final Manifest OLD =
      service("billing").reads("order.#", "order:1.0").manifest();
  private static final Manifest NEW = service("billing")
      .reads("order.#", "order:2.0")
      .upcasts("order", "1.0", "2.0")
      .manifest();

  @BeforeEach
  void register() {
    registry.register(files("order/1.0.json", ORDER, "order/2.0.json", ORDER_WITH_REFUNDS));
  }

  private void beat(String instance, Manifest manifest) {
    registry.report(new Report("prod", manifest, instance, false));
  }

  private void end(String instance, Manifest manifest) {
    registry.report(new Report("prod", manifest, instance, true));
  }

  private List<Manifest> counted() {
    return registry.services("prod").stream().map(Deployment::manifest).toList();
  }

  @Test
  void aVersionIsDeprecatedThenLeftThenRetired() {
    assertThat(refusal(() -> registry.retire(V1)))
        .extracting(Problem::kind)
        .containsExactly(Kind.NOT_DEPRECATED);
    assertWrong(
        400, "needs a reason", () -> registry.deprecate(V1, new Deprecation("", null, null)));
    assertWrong(
        400, "its own successor", () -> registry.deprecate(V1, new Deprecation("why", V1, null)));
    assertWrong(
        404,
        "order:3.0 is not registered",
        () -> registry.deprecate(V1, new Deprecation("why", id("order:3.0"), null)));
    registry.deprecate(V1, WHY);
    assertThat(registry.deprecate(V1, WHY).deprecation()).isEqualTo(WHY);

    assertThat(registry.report(OLD, "prod"))
        .extracting(Problem::toString)
        .containsExactly(
            "warning: billing reads order:1.0, which is deprecated: it has no refunds; use order:2.0; sunset on 2030-06-30");
    Manifest shop = service("team/shop:eu").publishes("order.*", "order:1.0.0").manifest();
    registry.report(shop, "staging");
    clock.pass(Duration.ofDays(400));
    assertThat(refusal(() -> registry.retire(V1)))
        .extracting(Problem::service, Problem::environment)
        .containsExactly(tuple("team/shop:eu", "staging"), tuple("billing", "prod"));

    assertWrong(404, "from prod", () -> registry.removeService("team/shop:eu", "prod"));
    assertThat(registry.removeService("team/shop:eu", null)).hasSize(1);
    assertThat(registry.report(NEW, "prod")).as("an upcaster is no dependency").isEmpty();
    assertThat(registry.retire(V1).state()).isEqualTo(State.RETIRED);
    registry.retire(V1);

    assertThat(registry.fetch(V1).files()).containsValue(ORDER);
    assertThat(registry.checkVersions(shop))
        .extracting(Problem::kind, Problem::blocking)
        .containsExactly(tuple(Kind.RETIRED, true));
    assertThat(registry.checkVersions(OLD))
        .extracting(Problem::kind, Problem::blocking)
        .containsExactly(tuple(Kind.RETIRED, false));
    assertThat(registry.canDeploy(shop, "prod").deployable()).isFalse();
    assertThat(registry.register(files("order/1.0.json", ORDER)).unchanged()).containsExactly(V1);
    assertThat(
            refusal(() -> registry.deprecate(id("order:2.0"), new Deprecation("back", V1, null))))
        .hasSize(1);
    assertThat(registry.undeprecate(V1).state()).isEqualTo(State.ACTIVE);

    List<AuditEntry> history = registry.audit("order", null, 100);
    assertThat(history)
        .extracting(AuditEntry::action)
        .containsExactly("undeprecate", "retire", "deprecate", "register", "register");
    assertThat(registry.audit("order:1.0", history.get(1).id(), 1)).containsExactly(history.get(2));
    assertThat(log())
        .contains("remove team/shop:eu from staging", "report billing in prod, uses order:2.0");
  }

  @Test
  void bothBuildsCountDuringARollingDeploy() {
    beat("a", OLD);
    beat("b", OLD);
    beat("c", service("billing").publishes("log", null).manifest());
    beat("c", NEW);
    end("a", OLD);
    assertThat(registry.services("prod"))
        .extracting(Deployment::manifest, Deployment::instances)
        .containsExactlyInAnyOrder(tuple(OLD, 1), tuple(NEW, 1));

    for (int i = 0; i < 6; i++) {
      clock.pass(BEAT);
      beat("b", OLD);
      beat("c", NEW);
    }
    assertThat(counted()).containsExactlyInAnyOrder(OLD, NEW);
    end("b", OLD);
    assertThat(counted()).containsExactly(NEW);
    assertThat(log())
        .endsWith("supersede billing in prod, no instance is left that uses order:1.0")
        .hasSize(6);
  }

  @Test
  void aKilledInstanceCountsUntilItsHeirHasRunAWhile() {
    beat("a", OLD);
    clock.pass(Duration.ofDays(2));
    assertThat(registry.whoUses("order:1.0", null))
        .extracting(Usage::service, Usage::running)
        .containsExactly(tuple("billing", false));

    for (String crashing : List.of("b", "c", "d", "e", "f", "g")) {
      beat(crashing, NEW);
      clock.pass(BEAT);
    }
    for (int i = 0; i < 4; i++) {
      beat("h", NEW);
      assertThat(counted()).contains(OLD);
      clock.pass(BEAT);
    }
    beat("h", NEW);
    assertThat(counted()).containsExactly(NEW);
  }

  @Test
  void anOutageOfTheRegistryEndsNobody() {
    for (int i = 0; i < 5; i++) {
      beat("a", OLD);
      beat("b", NEW);
      clock.pass(BEAT);
    }
    clock.pass(Duration.ofHours(1));
    beat("b", NEW);
    assertThat(counted()).containsExactlyInAnyOrder(OLD, NEW);
  }

  @Test
  void aStartingInstanceDoesNotYetSpeakForTheService() {
    end("a", OLD);
    clock.pass(Duration.ofSeconds(1));
    beat("b", NEW);
    assertThat(counted()).contains(OLD);
    clock.pass(Duration.ofSeconds(1));
    end("b", NEW);
    assertThat(registry.services("prod"))
        .as("a job that ran to its end")
        .extracting(Deployment::manifest, Deployment::instances)
        .containsExactly(tuple(NEW, 0));
  }

  @Test
  void anExportRestoresEverything() throws Exception {
    registry.register(files("order/2.1.json", ORDER, "order/contract.properties", "aliases=Order")
        .overriding("a test"));
    registry.deprecate(V1, WHY);
    beat("a", OLD);
    registry.report(NEW, "staging");
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    registry.export(export);
    String text = export.toString(UTF_8);
    RegistryClient copy = serve(
        database.equals("SQLite")
            ? Postgres.newDatabase()
            : folder.resolve("copy").toString());

    assertWrong(
        400, "cut short", () -> importInto(copy, text.substring(0, text.indexOf("{\"end\""))));
    assertWrong(
        400,
        "line 3: the files of order:1.0 do not match",
        () -> importInto(copy, text.replace("paid", "sent")));
    assertWrong(400, "not an export", () -> importInto(copy, "{}"));
    assertThat(copy.contracts()).isEmpty();

    assertThat(importInto(copy, "\uFEFF" + text.replace("\n", "\r\n\r\n")).details())
        .isEqualTo("3 versions");
    assertThat(copy.contracts()).isEqualTo(registry.contracts());
    assertThat(copy.fetch(V1)).isEqualTo(registry.fetch(V1));
    assertThat(copy.services(null)).hasSize(2).isEqualTo(registry.services(null));
    assertThat(copy.audit(null, null, 100))
        .endsWith(registry.audit(null, null, 100).toArray(AuditEntry[]::new));
    assertThatThrownBy(() -> importInto(copy, text)).isInstanceOf(RegistryException.Refused.class);
  }

  private AuditEntry importInto(RegistryClient target, String text) {
    try {
      return target.importFrom(Files.writeString(folder.resolve("export.jsonl"), text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
