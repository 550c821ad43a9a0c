package dev.tidings.maven.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.binding.Binding;
import dev.tidings.contracts.compatibility.Compatibility;
import dev.tidings.maven.Sandbox;
import dev.tidings.maven.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DraftsTest {
  private Sandbox module;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    module = new Sandbox(folder);
  }

  private List<Path> draft(String className) throws IOException {
    try (Project project = module.open()) {
      return Drafts.write(project, className);
    }
  }

  @Test
  void aDraftDescribesWhatTheRecordWrites() throws Exception {
    module.app("""
        public enum Status { NEW, @JsonProperty("paid") PAID; public String toString() { return "?"; } }
        public record Sku(@JsonValue String text) {}
        public record Line(Sku sku, int count, List<Line> parts) {}
        public record Box<T>(T content) {}
        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
        @JsonSubTypes({@JsonSubTypes.Type(value = Card.class, name = "card"), @JsonSubTypes.Type(value = Cash.class, name = "cash")})
        public sealed interface Payment {}
        public record Card(String last4) implements Payment {}
        public record Cash(BigDecimal change) implements Payment {}
        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "by") public sealed interface Route {}
        @JsonTypeName("air") public record Air(String flight) implements Route {}
        @JsonTypeName("sea") public record Sea(String ship) implements Route {}
        @Contract(name = "order.placed", version = "1.0")
        public record Order(
            @JsonProperty("order_id") UUID id, @JsonPropertyDescription("For people.") @Nullable String note, Status status,
            Instant at, LocalDateTime local, Duration wait_, Optional<Line> gift, Optional<String> coupon, OptionalInt floor,
            byte[] seal, byte level, List<Line> lines, List<@Nullable String> marks, Map<String, BigDecimal> prices, JsonNode extra,
            Box<LocalDate> due, Payment payment, List<Route> routes, @JsonIgnore @Nullable String secret) {}
        """);
    module.compile();

    assertThat(draft(null)).containsExactly(module.contracts().resolve("order.placed/1.0.json"));

    ContractSchema schema =
        Contracts.inFolder(module.contracts()).get(ContractId.parse("order.placed:1.0"));
    assertThat(schema.shape().required())
        .contains("order_id", "lines")
        .doesNotContain("note", "gift", "floor");
    assertThat(schema.shape().properties().keySet())
        .startsWith("order_id", "note", "status")
        .doesNotContain("secret");
    assertThat(schema.shape().property("note").orElseThrow().description()).contains("For people.");
    assertThat(Compatibility.warnings(schema)).isEmpty();
    JsonNode message = Json.parse("""
        {"order_id": "123e4567-e89b-12d3-a456-426614174000", "status": "paid", "at": "2026-01-02T03:04:05Z", "coupon": "x",
         "local": "2026-01-02T03:04:05", "wait_": "PT5S", "seal": "AQI=", "level": 3, "marks": ["a", null], "prices": {"a": 1.50},
         "lines": [{"sku": "a", "count": 1, "parts": []}], "extra": [1], "due": {"content": "2026-01-02"},
         "payment": {"kind": "card", "last4": "1234"}, "routes": [{"by": "sea", "ship": "Fram"}]}""");
    try (Project project = module.open()) {
      Class<?> order = project.classes(problem -> {}).stream()
          .filter(type -> type.getSimpleName().equals("Order"))
          .findFirst()
          .orElseThrow();
      Binding<Object> binding = Binding.of(order, schema);
      assertThat(schema.validateAsWriter(binding.toTree(binding.fromTree(message))))
          .isEmpty();
    }
    for (String wrong : List.of(
        "{\"gift\": 1}",
        "{\"coupon\": 1}",
        "{\"prices\": {\"a\": \"1\"}}",
        "{\"routes\": [{\"by\": \"sea\"}]}")) {
      assertThat(schema.validateAsReader(
              ((ObjectNode) message.deepCopy()).setAll((ObjectNode) Json.parse(wrong))))
          .as(wrong)
          .isNotEmpty();
    }
  }

  @Test
  void neverReplacesASchemaHoweverItsFileIsNamed() throws IOException {
    module.schema("order/v1.json", "{ half written");
    module.app("@Contract(name = \"order\", version = \"1.0\") public record Order(String id) {}");
    module.compile();
    assertThat(draft(null)).isEmpty();
    assertThatThrownBy(() -> draft("Order")).hasMessageContaining("never replaces");
    assertThatThrownBy(() -> draft("Odrer")).hasMessageContaining("no class Odrer");
    assertThat(module.contracts().resolve("order/v1.json")).hasContent("{ half written");
  }

  @Test
  void writesNothingForAClassThatCannotBeBoundOrAVersionWithTwoClasses() throws IOException {
    module.app("""
        @Contract(name = "bad", version = "1.0") public record Bad(Runnable task) {}
        @Contract(name = "order", version = "1.0") public record Full(String id, int count) {}
        @Contract(name = "order", version = "1.0") public record Part(String id) {}
        """);
    module.compile();
    assertThatThrownBy(() -> draft(null))
        .hasMessageContainingAll("cannot draft bad:1.0: Bad.task", "are both order:1.0");
    assertThat(module.contracts()).doesNotExist();
    assertThat(draft("shop.App.Full")).hasSize(1);
  }
}
