package dev.tidings.registry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Mode;
import dev.tidings.registry.ContractFiles;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.Deprecation;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Problem.Kind;
import dev.tidings.registry.Registered;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.RegistryException;
import dev.tidings.registry.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class RegistrationTest extends OnEachDatabase {
  @Test
  void aFolderIsRegisteredOnceHoweverItIsFormatted() throws IOException {
    Path contracts = folder.resolve("contracts");
    new ContractFiles(files(
                "order/1.10.json",
                ORDER_WITH_NOTE,
                "order/1.2.json",
                ORDER,
                "order/notes.txt",
                "not a schema")
            .files())
        .writeTo(contracts);

    assertThat(registry
            .register(Registration.of(Contracts.inFolder(contracts)).asDryRun())
            .added())
        .hasSize(2);
    assertThat(registry.contracts()).isEmpty();
    assertThat(registry.register(Contracts.inFolder(contracts)).added())
        .containsExactly(id("order:1.2"), id("order:1.10"));
    Registered again = registry.register(files(
        "order/v1.2.0.json", "\uFEFF" + Json.parse(ORDER).toPrettyString().replace("\n", "\r\n")));

    assertThat(again)
        .isEqualTo(new Registered(List.of(), List.of(id("order:1.2")), List.of(), List.of()));
    assertThat(registry.contract("order").latest())
        .isEqualTo(new ContractVersion(
            id("order:1.10"),
            State.ACTIVE,
            null,
            Contracts.inFolder(contracts).get(id("order:1.10")).fingerprint(),
            "An order.",
            clock.instant(),
            "anonymous",
            null));
    assertThat(log()).containsExactly("register order:1.2", "register order:1.10");
  }

  @Test
  void aVersionNeverChangesNotEvenThroughAFileThatItRefersTo() throws IOException {
    String order =
        "{\"properties\": {\"to\": {\"$ref\": \"../common/address.json\"}, \"by\": {\"$ref\": \"../customer/1.0.json\"}}}";
    Contracts ours = Contracts.of(files(
            "order/1.0.json",
            order,
            "common/address.json",
            "{\"type\": \"string\"}",
            "customer/1.0.json",
            "{\"type\": \"object\"}",
            "other/1.0.json",
            "{}",
            "order/contract.properties",
            "aliases=Bestellung, Zoë\\\\x")
        .files());
    assertThat(registry.register(Registration.of(ours, List.of("order"))).added())
        .containsExactly(id("customer:1.0"), id("order:1.0"));

    registry.fetch(List.of(id("order:1.0"), id("customer:1.0"))).writeTo(folder.resolve("fetched"));
    Contracts fetched = Contracts.inFolder(folder.resolve("fetched"));
    assertThat(fetched.get(id("order:1.0")).fingerprint())
        .isEqualTo(ours.get(id("order:1.0")).fingerprint());
    assertThat(fetched.settings("order")).isEqualTo(ours.settings("order"));

    assertThat(refusal(() -> registry.register(files(
                "order/1.0.json",
                order,
                "common/address.json",
                "{\"type\": \"object\"}",
                "customer/1.0.json",
                "{\"type\": \"object\"}")
            .overriding("please"))))
        .singleElement()
        .satisfies(problem -> assertThat(problem.message())
            .contains("order:1.0 is registered with other content (see common/address.json)"));

    registry.register(files(
        "parcel/1.0.json",
        "{\"$ref\": \"../common/address.json\"}",
        "common/address.json",
        "{\"type\": \"object\"}"));
    assertThatThrownBy(() -> registry.fetch(List.of(id("order:1.0"), id("parcel:1.0"))))
        .hasMessageContaining(
            "common/address.json: these versions were registered with different copies");
  }

  @Test
  void aBreakingVersionIsRefusedWithAWitnessAndTakesTheRestWithIt() {
    registry.register(files("order/1.0.json", ORDER));
    Registration breaking = files("order/1.1.json", ORDER_WITH_REFUNDS, "harmless/1.0.json", "{}");

    assertThat(refusal(() -> registry.register(breaking))).singleElement().satisfies(problem -> {
      assertThat(problem.kind()).isEqualTo(Kind.INCOMPATIBLE);
      assertThat(problem.contract()).isEqualTo(id("order:1.1"));
      assertThat(problem.witness().path("status").stringValue()).isEqualTo("refunded");
    });
    assertThat(registry.contracts()).extracting(ContractInfo::name).containsExactly("order");
    assertThat(registry.register(files("order/2.0.json", ORDER_WITH_REFUNDS)).added())
        .hasSize(1);

    assertWrong(
        400, "an override needs a reason", () -> registry.register(breaking.overriding(" ")));
    assertThat(registry.register(breaking.overriding("nobody reads it yet")).warnings())
        .extracting(Problem::kind, Problem::blocking)
        .containsExactly(tuple(Kind.INCOMPATIBLE, false));
    assertThat(registry.version(id("order:1.1")).override()).isEqualTo("nobody reads it yet");
    assertThat(registry.version(id("harmless:1.0")).override()).isNull();
    assertThat(log()).contains("override order:1.1 nobody reads it yet (fails against 1.0)");
  }

  @Test
  void aVersionBetweenOthersIsCheckedAgainstLaterOnesToo() {
    registry.register(files("order/1.0.json", ORDER, "order/1.2.json", ORDER_WITH_NOTE));
    assertThat(refusal(() -> registry.register(files(
            "order/1.1.json",
            ORDER_WITH_NOTE.replace(
                "\"note\": {\"type\": \"string\"}", "\"note\": {\"type\": \"number\"}")))))
        .singleElement()
        .satisfies(problem -> assertThat(problem.message()).startsWith("order 1.1 -> 1.2: fails"));
  }

  @Test
  void relaxingTheCheckNeedsAnOverrideAndIsLogged() {
    registry.register(files("order/1.0.json", ORDER));
    for (String setting :
        List.of("compatibility=none", "compatibility=backward", "version-field=status")) {
      assertThat(refusal(() -> registry.register(
              files("order/1.1.json", ORDER_WITH_REFUNDS, "order/contract.properties", setting))))
          .extracting(Problem::kind)
          .contains(Kind.RELAXED);
    }
    assertThat(registry
            .register(files(
                    "order/1.1.json",
                    ORDER_WITH_REFUNDS,
                    "order/contract.properties",
                    "compatibility=backward")
                .overriding("readers go first"))
            .reconfigured())
        .containsExactly("order");
    assertThat(log())
        .contains(
            "configure order compatibility=backward",
            "override order readers go first (relaxes the check to compatibility=backward)");

    assertThat(registry.register(files("order/1.0.json", ORDER)).reconfigured())
        .as("an old checkout")
        .isEmpty();
    assertThat(refusal(() -> registry.register(files(
            "order/1.1.json",
            ORDER_WITH_REFUNDS,
            "order/contract.properties",
            "compatibility=forward"))))
        .hasSize(1);
    Contracts theirs = Contracts.of(Map.of(
        "order/1.1.json",
        ORDER_WITH_REFUNDS,
        "audit/1.0.json",
        "{\"$ref\": \"../order/1.1.json\"}"));
    assertThat(registry.register(Registration.of(theirs, List.of("audit"))).reconfigured())
        .as("another team's copy")
        .isEmpty();
    registry.register(files("order/1.1.json", ORDER_WITH_REFUNDS));
    assertThat(registry.contract("order").settings().mode())
        .as("tightening is free")
        .isEqualTo(Mode.FULL);
  }

  @Test
  void ofTwoRacingRegistrationsThatConflictOnlyOnePasses() throws Exception {
    RegistryClient second = serve(storage);
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      for (int round = 0; round < 15; round++) {
        String name = "race" + round;
        // Either is compatible with 1.0, but not with the other. Odd rounds race for one version.
        registry.register(files(name + "/1.0.json", ORDER));
        Registration text = files(name + "/1.1.json", ORDER_WITH_NOTE);
        Registration number = files(
            name + (round % 2 == 0 ? "/1.2.json" : "/1.1.json"),
            ORDER.replace("\"id\": {", "\"note\": {\"type\": \"number\"}, \"id\": {"));
        CyclicBarrier start = new CyclicBarrier(2);
        List<Future<Boolean>> passed = threads.invokeAll(
            List.of(attempt(registry, text, start), attempt(second, number, start)));

        assertThat(List.of(passed.get(0).get(), passed.get(1).get()))
            .containsExactlyInAnyOrder(true, false);
        assertThat(second.contract(name).versions())
            .hasSize(2)
            .isEqualTo(registry.contract(name).versions());
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static Callable<Boolean> attempt(
      RegistryClient client, Registration registration, CyclicBarrier start) {
    return () -> {
      start.await();
      try {
        return client.register(registration).added().size() == 1;
      } catch (RegistryException.Refused e) {
        return false;
      }
    };
  }

  @Test
  void badInputIsNamedAndTextStaysText() {
    assertWrong(
        400,
        "order/1.0.json",
        () -> registry.register(files("order/1.0.json", "{\"type\": \"strng\"}")));
    assertWrong(400, "nothing to register", () -> registry.register(files("readme.txt", "")));
    assertWrong(
        400,
        "not a path within",
        () -> registry.register(files("order/1.0.json", "{}", "../x.json", "{}")));
    assertWrong(
        400,
        "200 levels",
        () -> registry.register(
            files("order/1.0.json", "{\"not\":".repeat(201) + "{}" + "}".repeat(201))));
    assertWrong(404, "no contract named order", () -> registry.contract("order"));
    assertThat(log()).isEmpty();

    String text = "'); DROP TABLE versions; -- :name ? <b> 東京 😀";
    String schema = "{\"description\": \"" + text + "\\u0000\", \"maxLenght\": 1}";
    assertThat(registry
            .register(files(
                "odd/1.0.json",
                schema,
                "deep/1.0.json",
                "{\"not\":".repeat(199) + "{}" + "}".repeat(199)))
            .warnings())
        .extracting(Problem::kind)
        .containsExactly(Kind.SUSPECT_KEYWORD);
    assertThat(registry.version(id("odd:1.0")).description()).startsWith(text);
    assertThat(registry.fetch(id("odd:1.0")).files())
        .containsExactly(Map.entry("odd/1.0.json", schema));
    assertThat(registry
            .deprecate(id("odd:1.0"), new Deprecation(text + "\0!", null, null))
            .deprecation()
            .reason())
        .isEqualTo(text + "\0!");
    assertThat(registry.audit(text + "\0", null, 10)).isEmpty();
    assertWrong(404, "the versions are [1.0]", () -> registry.version(id("odd:1.1")));
  }
}
