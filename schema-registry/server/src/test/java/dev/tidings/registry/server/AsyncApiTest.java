package dev.tidings.registry.server;

import static dev.tidings.registry.server.OnEachDatabase.assertWrong;
import static dev.tidings.registry.server.OnEachDatabase.files;
import static dev.tidings.registry.server.OnEachDatabase.id;
import static dev.tidings.registry.server.Service.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.registry.Problem;
import dev.tidings.registry.Registered;
import dev.tidings.registry.Registration;
import dev.tidings.registry.RegistryClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AsyncApiTest {
  private static final String MODERN = """
      {"$id": "https://example.org/tree", "$ref": "#/$defs/named", "unevaluatedProperties": false,
       "properties": {"pair": {"prefixItems": [{"type": "string"}, {"$ref": "../old/1.0.json"}], "items": false},
                      "children": {"type": "array", "items": {"$ref": "#"}}, "a/b c": {"$ref": "#/$defs/never"}},
       "dependentRequired": {"pair": ["name"]}, "examples": [{"$ref": "nowhere"}],
       "$defs": {"named": {"properties": {"name": {"type": "string", "minLength": 1}}}, "never": false}}""";
  private static final String OLD = """
      {"$schema": "http://json-schema.org/draft-04/schema#", "id": "urn:old", "type": "number", "minimum": 0, "exclusiveMinimum": true, "maximum": 9}""";

  @TempDir
  Path folder;

  private RegistryServer server;
  private RegistryClient registry;
  private final TestClock clock = new TestClock();

  @BeforeEach
  void start() {
    server = RegistryServer.builder().port(0).data(folder).clock(clock).start();
    registry = RegistryClient.at(server.url());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** What the official parser says of each document. */
  private List<String> parse(JsonNode... documents) throws Exception {
    if (System.getenv("ASYNCAPI_PARSER") == null) {
      throw Tools.missing("ASYNCAPI_PARSER");
    }
    List<String> command = new ArrayList<>(List.of(
        "node", Path.of(getClass().getResource("/check-asyncapi.js").toURI()).toString()));
    for (int i = 0; i < documents.length; i++) {
      command.add(
          Files.write(folder.resolve("doc" + i), Json.write(documents[i])).toString());
    }
    return Tools.run(new ProcessBuilder(command))
        .lines()
        .filter(line -> line.startsWith("doc"))
        .toList();
  }

  @Test
  void theOfficialParserFindsNoErrors() throws Exception {
    JsonNode empty = registry.asyncApi(null, null);
    Shop.fill(registry, clock);
    registry.register(files("tree/1.0.json", MODERN, "old/1.0.json", OLD));
    registry.report(
        service("team/odd:1")
            .publishes("odd.*.a?b=c", "tree:1.0")
            .publishes("odd.any.a_b_c", "unknown:1.0")
            .publishes("odd.é ~/%2E", null)
            .reads("odd.#", "tree:1.0", "g", "name = 'x'")
            .reads("odd.#", "tree:1.0", null, null)
            .manifest(),
        "staging");
    JsonNode billing = registry.asyncApi("billing", "prod");
    JsonNode broken = billing.deepCopy();
    broken.asObject().withObject("/components/schemas/order.placed_v1.0").put("type", "strng");

    assertThat(parse(
            empty,
            billing,
            registry.asyncApi("team/odd:1", null),
            registry.asyncApi(null, null),
            broken))
        .startsWith(
            "doc0: 0 operations", "doc1: 5 operations", "doc2: 5 operations", "doc3: 81 operations")
        .endsWith("doc4: invalid");
    assertThat(billing.at("/operations/billing.send.invoice.issued/action").stringValue())
        .isEqualTo("send");
    assertThat(billing.at("/components/messages/order.placed_v1.0/description").stringValue())
        .contains("use order.placed:1.2");
    assertWrong(404, "no service named billing", () -> registry.asyncApi("billing", "staging"));
  }

  @Test
  void aPayloadMeansWhatItsSchemaMeans() {
    registry.register(files("tree/1.0.json", MODERN, "old/1.0.json", OLD));
    ObjectNode document = registry
        .asyncApi(null, null)
        .asObject()
        .put("$schema", "http://json-schema.org/draft-07/schema#");
    document.putArray("allOf").add(document.at("/components/messages/tree_v1.0/payload"));
    ContractSchema exported =
        Contracts.of(Map.of("tree/1.0.json", document.toString())).get(id("tree:1.0"));
    ContractSchema original = registry.fetch(id("tree:1.0")).contracts().get(id("tree:1.0"));

    Map<String, Boolean> messages = Map.of(
        "{'name': 'a', 'pair': ['x', 9], 'children': [{}]}",
        true,
        "{'name': ''}",
        false,
        "{'pair': []}",
        false,
        "{'name': 'a', 'pair': ['x', 0]}",
        false,
        "{'name': 'a', 'pair': ['x', 1, 2]}",
        false,
        "{'children': [{'name': 1}]}",
        false,
        "{'a/b c': 1}",
        false);
    messages.forEach((text, valid) -> assertThat(List.of(original, exported))
        .as(text)
        .allMatch(schema ->
            schema.validateAsReader(Json.parse(text.replace('\'', '"'))).isEmpty() == valid));
  }

  @Test
  @EnabledIfSystemProperty(named = "testdata.dir", matches = ".+")
  void allOfEiffelRegistersAndIsExported() throws Exception {
    Contracts eiffel =
        Contracts.inFolder(Path.of(System.getProperty("testdata.dir"), "eiffel", "schemas"));
    Map<String, String> files = new HashMap<>(Registration.of(eiffel).files());
    eiffel
        .names()
        .forEach(name -> files.put(name + "/contract.properties", "version-field=meta.version"));

    // Some of its minor versions really do break their predecessors' readers.
    Registered registered =
        registry.register(new Registration(files, List.of(), "published history", false));

    assertThat(registered.added()).hasSize(222);
    assertThat(registered.warnings())
        .extracting(Problem::kind)
        .contains(Problem.Kind.INCOMPATIBLE)
        .doesNotContain(Problem.Kind.UNDECIDED);
    assertThat(registered.added())
        .allSatisfy(id -> assertThat(registry.fetch(id).contracts().get(id).fingerprint())
            .isEqualTo(eiffel.get(id).fingerprint()));
    assertThat(
            registry.register(new Registration(files, List.of(), null, false)).unchanged())
        .hasSize(222);
    assertThat(parse(registry.asyncApi(null, null))).containsExactly("doc0: 0 operations");
  }
}
