package dev.tidings.registry.server;

import static dev.tidings.registry.server.Service.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.Contracts;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.DeployCheck;
import dev.tidings.registry.Problem;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CanDeployTest extends OnEachDatabase {
  @BeforeEach
  void register() {
    registry.register(files(
        "order/1.0.json",
        ORDER,
        "order/1.1.json",
        ORDER_WITH_REFUNDS,
        "order/2.0.json",
        ORDER_WITH_REFUNDS,
        "order/3.0.json",
        ORDER_WITH_REFUNDS,
        "order/contract.properties",
        "compatibility=backward"));
  }

  private void deploy(Service service) {
    registry.report(service.manifest(), "prod");
  }

  private List<String> check(Service service) {
    DeployCheck check = registry.canDeploy(service.manifest(), "prod");
    assertThat(check.deployable())
        .isEqualTo(check.problems().stream().noneMatch(Problem::blocking));
    return check.problems().stream()
        .map(problem ->
            (problem.blocking() ? "" : "warning ") + problem.kind() + " " + problem.service())
        .toList();
  }

  @Test
  void aNewEnumValueNamesTheConsumerThatDoesNotKnowIt() {
    deploy(service("billing").reads("order.#", "order:1.0"));
    deploy(service("shipping").reads("order.#", "order:1.1"));
    deploy(service("archive").reads("order.#", null));
    deploy(service("elsewhere").reads("order.*.us", "order:1.0"));
    registry.report(service("billing").reads("order.#", "order:1.1").manifest(), "staging");
    Manifest shop = service("shop").publishes("order.*.eu", "order:1.1").manifest();

    DeployCheck check = registry.canDeploy(shop, "prod");

    assertThat(check.deployable()).isFalse();
    assertThat(check.problems()).singleElement().satisfies(problem -> {
      assertThat(problem.service()).isEqualTo("billing");
      assertThat(problem.message())
          .startsWith(
              "billing (prod) reads order:1.0 in the group billing, and shop publishes 1.1 on order.*.eu")
          .contains("$.status", "refunded");
      Contracts contracts =
          registry.fetch(List.of(id("order:1.0"), id("order:1.1"))).contracts();
      assertThat(contracts.get(id("order:1.1")).validateAsWriter(problem.witness()))
          .isEmpty();
      assertThat(contracts.get(id("order:1.0")).validateAsReader(problem.witness()))
          .isNotEmpty();
    });
    assertThat(registry.canDeploy(shop, "staging"))
        .isEqualTo(new DeployCheck("shop", true, List.of()));
    assertThat(registry.canDeploy(shop, null).problems()).isEqualTo(check.problems());
    assertThat(registry.canDeploy(shop, "prdo").problems())
        .singleElement()
        .asString()
        .contains("The environments are [prod, staging]");
    assertThat(registry.canDeploy(shop, "prdo").deployable()).isFalse();

    registry.report(shop, "prod");
    assertThat(check(service("new").reads("order.placed.*", "order:1.0")))
        .as("the other direction")
        .containsExactly("INCOMPATIBLE new");
    assertThat(registry.whoUses("order", "prod"))
        .extracting(
            use -> use.service() + " " + use.kind() + " " + use.contract().version())
        .containsExactly(
            "shop publishes 1.1",
            "shipping subscribes 1.1",
            "archive observes 1.1",
            "billing subscribes 1.0",
            "elsewhere subscribes 1.0");
    assertThat(registry.whoUses("order:2.0", null)).isEmpty();
    assertWrong(404, "no contract named ordre", () -> registry.whoUses("ordre", null));
  }

  @Test
  void anotherMajorNeedsAHandlerOrUpcastersThatLeadToOne() {
    deploy(service("shop").publishes("order.*", "order:1.1"));

    assertThat(check(service("a").reads("order.#", "order:2.0"))).containsExactly("NO_UPCASTER a");
    assertThat(check(service("a").reads("order.#", "order:2.0").upcasts("order", "1.1", "2.0")))
        .isEmpty();
    assertThat(check(service("a").reads("order.#", "order:2.0").upcasts("order", "1.0", "2.0")))
        .containsExactly("INCOMPATIBLE a");
    assertThat(check(service("a").reads("order.#", "order:3.0").upcasts("order", "1.1", "2.0")))
        .containsExactly("NO_UPCASTER a");
    assertThat(check(service("a")
            .reads("order.#", "order:3.0")
            .upcasts("order", "1.1", "2.0")
            .upcasts("order", "2.0", "3.0")))
        .isEmpty();
    assertThat(check(service("a").reads("order.#", "order:2.0").reads("order.*", "order:1.1")))
        .isEmpty();
    assertThat(check(service("a").reads("order.#", "order:2.0").reads("order.eu", "order:1.1")))
        .as("on fewer topics")
        .containsExactly("NO_UPCASTER a");
    assertThat(check(service("a")
            .reads("order.#", "order:2.0")
            .reads("order.#", "order:1.1", "other", null)))
        .as("in another group")
        .containsExactly("NO_UPCASTER a");
    assertThat(check(service("a")
            .reads("order.#", "order:2.0")
            .inClass("Other")
            .reads("order.#", "order:1.1")))
        .as("in another class")
        .containsExactly("NO_UPCASTER a");

    deploy(service("billing").reads("order.#", "order:1.1"));
    assertThat(check(service("shop").publishes("order.*", "order:2.0")))
        .containsExactly("NO_UPCASTER billing");
  }

  @Test
  void aReaderMustItselfKnowTheVersionField() {
    String pinned =
        "{\"type\":\"object\",\"required\":[\"v\"],\"properties\":{\"v\":{\"const\":\"%s\"}}}";
    registry.register(files(
        "build/1.0.json",
        pinned.formatted("1.0"),
        "build/1.1.json",
        pinned.formatted("1.1"),
        "build/contract.properties",
        "version-field=v"));
    deploy(service("ci").publishes("build", "build:1.1"));

    assertThat(check(service("a").reads("build", "build:1.0"))).containsExactly("INCOMPATIBLE a");
    assertThat(check(service("a").knowing("v").reads("build", "build:1.0"))).isEmpty();
  }

  @Test
  void wiringMistakesAreFlagged() {
    deploy(
        service("shop").publishes("order.placed", "order:1.0").reads("order.placed", "order:1.0"));
    deploy(service("billing").reads("order.placed", "order:1.0"));

    assertThat(check(service("a").reads("order.plaecd", "order:1.0")))
        .containsExactly("warning NO_PUBLISHER a");
    assertThat(check(service("a").reads("order.placed.*", null)))
        .containsExactly("warning NO_PUBLISHER a");
    assertThat(check(service("a").reads("order.placed.#", null))).isEmpty();
    assertThat(check(service("a").reads("order.#", null, "billing", null)))
        .containsExactly("SHARED_GROUP billing");
    assertThat(check(service("a").publishes("log", null).reads("log", null, "billing", null)))
        .containsExactly("warning SHARED_GROUP billing");
    assertThat(check(service("billing").reads("order.#", "order:1.1")))
        .as("its own group")
        .isEmpty();
    assertThat(check(service("shop").publishes("log", null)))
        .containsExactly("warning NO_PUBLISHER billing");
    assertThat(check(service("shop")
            .publishes("order.placed", "order:1.1")
            .reads("order.placed", "order:1.1")))
        .containsExactly("INCOMPATIBLE billing", "warning INCOMPATIBLE shop");
  }

  @Test
  void whatTheRegistryDoesNotKnowBlocks() {
    assertThat(check(service("shop").publishes("order", "order:1.7")))
        .containsExactly("UNREGISTERED null");
    assertThat(check(
            service("shop").publishes("order", "order:1.0").withFingerprint("order:1.0.0", "abc")))
        .containsExactly("DIFFERS null");
    deploy(service("billing").reads("order", "order:1.7"));
    deploy(service("shipping").reads("order", "order:1.0").withFingerprint("order:1.0", "abc"));
    assertThat(check(service("shop").publishes("order", "order:1.0")))
        .containsExactly("UNDECIDED billing", "warning DIFFERS shipping");

    assertWrong(400, "is no wildcard", () -> check(service("a").reads("order.pla*", null)));
    assertWrong(400, "not a service name", () -> deploy(service("<b>")));
    assertWrong(
        400, "not a legal environment", () -> registry.report(service("a").manifest(), "pro d"));
    assertWrong(400, "later major", () -> check(service("a").upcasts("order", "1.0", "1.1")));
  }
}
