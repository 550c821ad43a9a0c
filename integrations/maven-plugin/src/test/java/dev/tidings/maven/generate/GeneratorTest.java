package dev.tidings.maven.generate;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.palantir.javapoet.JavaFile;
import dev.tidings.Contract;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.Version;
import dev.tidings.contracts.binding.Binding;
import dev.tidings.contracts.binding.BindingException;
import dev.tidings.contracts.compatibility.Compatibility;
import dev.tidings.maven.Sandbox;
import dev.tidings.maven.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class GeneratorTest {
  private static final ContractId ORDER = ContractId.parse("order.placed:1.0");

  private Sandbox module;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    module = new Sandbox(folder);
  }

  /**
   * Generates and compiles every version, each in its own package, and holds each to the class
   * check.
   */
  private Map<ContractId, Binding<Object>> bind(Contracts contracts, String... javacOptions)
      throws IOException {
    List<JavaFile> files = new ArrayList<>();
    for (String name : contracts.names()) {
      for (Version version : contracts.versions(name)) {
        files.addAll(new Generator(contracts, "p" + files.size())
            .generate(List.of(name + ":" + version), List.of()));
      }
    }
    SourceFolder.replace(module.sources(), files, US_ASCII);
    module.compile(javacOptions);
    Map<ContractId, Binding<Object>> bindings = new HashMap<>();
    List<String> problems = new ArrayList<>();
    try (Project project = module.open()) {
      for (Class<?> type : project.classes(problems::add)) {
        Contract contract = type.getAnnotation(Contract.class);
        if (contract != null) {
          ContractId id = new ContractId(contract.name(), Version.parse(contract.version()));
          Binding<Object> binding = Binding.of(type, contracts.get(id));
          problems.addAll(binding.problemsAsReader());
          problems.addAll(binding.problemsAsWriter());
          bindings.put(id, binding);
        }
      }
    }
    assertThat(problems).isEmpty();
    assertThat(bindings).hasSameSizeAs(files);
    return bindings;
  }

  private String roundTrip(String schema, String... messages) throws IOException {
    Contracts contracts = Contracts.of(Map.of("order.placed/1.0.json", schema));
    Binding<Object> binding = bind(
            contracts, "-Xlint:all,-classfile,-path", "-Xdoclint:all,-missing", "-Werror")
        .get(ORDER);
    for (String message : messages) {
      assertThat(contracts.get(ORDER).validateAsWriter(Json.parse(message))).isEmpty();
      assertThat(again(binding, Json.parse(message))).isEqualTo(Json.parse(message));
    }
    return Files.readString(module.sources().resolve("p0/OrderPlacedV1.java"))
        .replaceAll("\\s+", " ");
  }

  private static JsonNode again(Binding<Object> binding, JsonNode message) {
    return Json.parse(Json.write(binding.toTree(binding.fromTree(message))));
  }

  @Test
  void choosesTheTypesThatAPersonWould() throws IOException {
    String source = roundTrip("""
        {"type": "object", "description": "An order.", "required": ["id", "count", "note", "billing"],
         "properties": {
           "id": {"type": "string", "format": "uuid", "description": "Its number."}, "count": {"type": "integer"},
           "huge": {"type": "integer", "maximum": 1e30}, "total": {"type": "number"}, "note": {"type": ["string", "null"]},
           "at": {"type": "string", "format": "date-time"}, "day": {"type": "string", "format": "date"},
           "opens": {"type": "string", "format": "time"}, "term": {"type": "string", "format": "duration"},
           "exact": {"type": "string", "format": "date-time", "pattern": "[.]000Z$"}, "link": {"type": "string", "format": "uri"},
           "status": {"enum": ["new", "in-transit"]}, "billing": {"$ref": "#/$defs/address"},
           "shipping": {"anyOf": [{"$ref": "#/$defs/address"}, {"type": "null"}]}, "parent": {"$ref": "#"},
           "lines": {"type": "array", "items": {"allOf": [{"$ref": "#/$defs/address"}, {"properties": {"sku": {"type": "string"}}}]}},
           "prices": {"type": "object", "additionalProperties": {"type": ["number", "null"]}},
           "pair": {"type": "array", "prefixItems": [{"type": "string"}]}, "either": {"type": ["string", "integer"]}, "any": {},
           "nest": {"$ref": "#/$defs/nest"}},
         "$defs": {"address": {"type": "object", "properties": {"city": {"type": "string"}}},
                   "nest": {"type": "array", "items": {"$ref": "#/$defs/nest"}}}}""", """
        {"id": "123e4567-e89b-12d3-a456-426614174000", "count": 3000000000, "huge": 100000000000000000000, "total": 19.90, "note": null,
         "at": "2026-01-02T03:04:00.123456789+05:30", "day": "2026-01-02", "opens": "09:00:00Z", "term": "P1M",
         "exact": "2026-01-02T03:04:00.000Z", "link": "https://example.com/a?b=%20", "status": "in-transit", "billing": {},
         "shipping": {"city": "Oslo"}, "lines": [{"city": "Rome", "sku": "a"}], "prices": {"a": 1.0, "b": null}, "pair": ["a", 1, null],
         "either": 1, "any": null, "nest": [[[[]]]],
         "parent": {"id": "123e4567-e89b-12d3-a456-426614174000", "count": 0, "note": "", "billing": {}}}""");
    assertThat(source)
        .contains(
            "An order.",
            "@param id Its number.",
            "UUID id",
            "long count",
            "@Nullable BigInteger huge",
            "BigDecimal total",
            "@Nullable String note",
            "OffsetDateTime at",
            "LocalDate day",
            "String exact",
            "URI link",
            "IN_TRANSIT(",
            "V1.Address billing",
            "@Nullable Address shipping",
            "OrderPlacedV1 parent",
            "Line> lines",
            "Map<String, @Nullable BigDecimal> prices",
            "JsonNode either");
  }

  @Test
  void aTaggedUnionIsASealedInterfaceAndAnOpenObjectKeepsItsOtherProperties() throws IOException {
    String source = roundTrip(
        """
        {"type": "object", "additionalProperties": true, "properties": {"payments": {"type": "array", "items": {"oneOf": [
          {"type": "object", "required": ["by", "last4"], "properties": {"by": {"const": "card"}, "last4": {"type": "string"}}},
          {"type": "object", "required": ["by"], "properties": {"by": {"const": "cash"}}, "additionalProperties": {"type": "integer"}}]}}}}""", """
        {"payments": [{"by": "card", "last4": "1234"}, {"by": "cash", "coins": 3}], "x": null, "y": {"z": 1.10}}""", "{\"otherProperties\": 1}", "{\"otherProperties\": {\"a\": 1}, \"b\": 2}", "{}");
    assertThat(source)
        .contains("sealed interface Payment", "record Card(String last4) implements Payment");
  }

  @Test
  void anyNameOrDescriptionStaysText() throws IOException {
    List<String> names = List.of(
        "class",
        "null",
        "_",
        "1st",
        "a-b",
        "aB",
        "a_b",
        "AB",
        "ab",
        "toString",
        "hashCode",
        "wait",
        "getClass",
        "$ref",
        "$L",
        "a\"b",
        "a\\b",
        "\\u000a",
        "a\nb",
        " a ",
        "a",
        "größe",
        "名前",
        "😀",
        "*/",
        "String",
        "List",
        "Object",
        "java",
        "com",
        "record",
        "yield",
        "x",
        "isX",
        "getX",
        "xCoord",
        "URL",
        "OrderPlacedV1",
        "Nullable",
        "json",
        "value",
        "JsonValue",
        "0",
        "İ",
        "+",
        "-");
    String description =
        "*/ class Evil {} /* \\u002a\\u002f \\user @deprecated {@link X} $L $ <b>&amp;\n\n@param x\r/ é\0 *";
    ObjectNode schema =
        Json.mapper().createObjectNode().put("type", "object").put("description", description);
    ObjectNode message = Json.mapper().createObjectNode();
    ObjectNode properties = schema.putObject("properties");
    for (String name : names) {
      ObjectNode inner =
          properties.putObject(name).put("type", "object").put("description", description);
      inner.putObject("properties").putObject(name).put("type", "boolean");
      message.putObject(name).put(name, true);
    }
    List<String> values = Stream.concat(names.stream(), Stream.of("", " ")).toList();
    values.forEach(
        properties.putObject("choices").put("type", "array").putObject("items").putArray("enum")
            ::add);
    values.forEach(message.putArray("choices")::add);
    properties
        .putObject("blank")
        .put("type", "object")
        .putObject("properties")
        .putObject("")
        .put("type", "string");
    message.putObject("blank").put("", "text");

    assertThat(roundTrip(schema.toString(), message.toString()))
        .contains("&#47; class Evil", "&#64;deprecated", "$L $ &lt;b&gt;");
  }

  @ParameterizedTest
  @ValueSource(ints = {124, 250, 251})
  void aWideObjectStillCompiles(int width) throws IOException {
    ObjectNode schema = Json.mapper().createObjectNode().put("type", "object");
    ObjectNode message = Json.mapper().createObjectNode();
    for (int i = 0; i < width; i++) {
      schema.withObjectProperty("properties").putObject("p" + i).put("type", "integer");
      schema.withArrayProperty("required").add("p" + i);
      message.put("p" + i, i);
    }
    assertThat(roundTrip(schema.toString(), message.toString()))
        .contains(width > 250 ? "Map<String, JsonNode> value" : "ong p0");
  }

  @Test
  void majorsLiveSideBySideAndStaleFilesGo() throws IOException {
    String schema = "{\"properties\": {\"id\": {\"type\": \"string\"}}}";
    Generator generator = new Generator(
        Contracts.of(Map.of(
            "order.placed/1.0.json",
            schema,
            "order.placed/1.1.json",
            schema,
            "order.placed/2.0.json",
            schema,
            "order-placed/1.0.json",
            schema)),
        "shop");
    Path shop = module.sources().resolve("shop");
    Sandbox.write(shop.resolve("Mine.java"), "class Mine {}");

    SourceFolder.replace(
        module.sources(),
        generator.generate(List.of("order.placed"), List.of("order.placed=id")),
        UTF_8);
    assertThat(shop.resolve("OrderPlacedV1.java")).content().contains("\"1.1\"", "@Key");
    assertThat(shop.resolve("OrderPlacedV2.java")).exists();

    SourceFolder.replace(
        module.sources(), generator.generate(List.of("order.placed:1.0"), List.of()), UTF_8);
    assertThat(shop.resolve("OrderPlacedV1.java")).content().contains("\"1.0\"");
    assertThat(shop.toFile().list()).containsExactlyInAnyOrder("OrderPlacedV1.java", "Mine.java");

    assertThat(generator.generate(List.of("order.placed", "order-placed"), List.of()))
        .extracting(file -> file.typeSpec().name())
        .doesNotHaveDuplicates();
    assertThatThrownBy(() -> generator.generate(
            List.of("nope", "order.placed:1.0", "order.placed:1.1", "order.placed:x"),
            List.of("order.placed=di")))
        .hasMessageContainingAll(
            "no contract 'nope'", "are of one major", "is not a version", "'order.placed=di'");
  }

  @Test
  void theVersionFieldTakesOtherVersions() throws IOException {
    Contracts contracts = Contracts.of(Map.of(
        "order.placed/1.0.json",
            "{\"properties\": {\"meta\": {\"properties\": {\"v\": {\"const\": \"1.0\"}}}}}",
        "order.placed/contract.properties", "version-field=meta.v"));
    JsonNode newer = Json.parse("{\"meta\": {\"v\": \"1.1\"}}");
    assertThat(again(bind(contracts).get(ORDER), newer)).isEqualTo(newer);
  }

  @Test
  void everySchemaOfTheCompatibilityCasesPassesTheClassCheckAndRoundTrips() throws IOException {
    Set<JsonNode> schemas = new LinkedHashSet<>();
    try (Stream<Path> files =
        Files.list(Path.of("../../contracts/src/test/resources/compatibility"))) {
      for (Path file : files.sorted().toList()) {
        Files.readAllLines(file).stream()
            .map(Json::parse)
            .forEach(pair -> schemas.addAll(List.of(pair.get("old"), pair.get("new"))));
      }
    }
    Map<String, String> texts = new HashMap<>();
    schemas.forEach(schema -> texts.put("case" + texts.size() + "/1.0.json", schema.toString()));
    Contracts contracts = Contracts.of(texts);
    Map<ContractId, Binding<Object>> bindings = bind(contracts);
    assertThat(bindings).hasSameSizeAs(schemas).hasSizeGreaterThan(300);

    // The checker's witnesses are messages from the corners of each schema.
    int tried = 0;
    for (int i = 1; i < texts.size(); i++) {
      ContractSchema writer = contracts.get(ContractId.parse("case" + i + ":1.0"));
      ContractSchema reader = contracts.get(ContractId.parse("case" + (i - 1) + ":1.0"));
      Optional<JsonNode> witness = Compatibility.canRead(writer, reader)
          .witness()
          .filter(message -> message.isContainer() && !message.toString().contains(":null"));
      if (witness.isPresent()) {
        JsonNode message = Json.parse(Json.write(witness.get()));
        Binding<Object> binding = bindings.get(writer.id());
        if (hasScalarForUntypedRecord(Json.parse(texts.get("case" + i + "/1.0.json")), message)) {
          assertThatThrownBy(() -> again(binding, message)).isInstanceOf(BindingException.class);
        } else {
          assertThat(again(binding, message)).as("%s", writer.id()).isEqualTo(message);
          tried++;
        }
      }
    }
    assertThat(tried).isGreaterThan(100);
  }

  /** Properties with no type become a record, though the standard lets a scalar stand there. */
  private static boolean hasScalarForUntypedRecord(JsonNode schema, JsonNode message) {
    return schema.path("properties").properties().stream()
        .anyMatch(property -> property.getValue().has("properties")
            && !property.getValue().has("type")
            && message.path(property.getKey()).isValueNode());
  }

  @Test
  @EnabledIfSystemProperty(named = "testdata.dir", matches = ".+")
  void everyEiffelSchemaPassesTheClassCheckAndEveryExampleRoundTrips() throws IOException {
    Path eiffel = Path.of(System.getProperty("testdata.dir"), "eiffel");
    Map<ContractId, Binding<Object>> bindings = bind(Contracts.inFolder(eiffel.resolve("schemas")));
    assertThat(bindings).hasSize(222);
    try (Stream<Path> files = Files.walk(eiffel.resolve("examples"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".json")))
          .hasSize(36)
          .allSatisfy(file -> {
            JsonNode event = Json.parse(Files.readAllBytes(file));
            ContractId id = ContractId.parse(event.at("/meta/type").stringValue() + ":"
                + event.at("/meta/version").stringValue());
            assertThat(again(bindings.get(id), event)).isEqualTo(event);
          });
    }
  }
}
