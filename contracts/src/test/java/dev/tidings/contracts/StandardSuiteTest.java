package dev.tidings.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The reader's verdicts against the official JSON Schema Test Suite. */
@EnabledIfSystemProperty(named = "testdata.dir", matches = ".+")
class StandardSuiteTest {
  private static final Path SUITE =
      Path.of(System.getProperty("testdata.dir", ""), "json-schema-test-suite");

  @ParameterizedTest
  @CsvSource({
    "draft4, http://json-schema.org/draft-04/schema#",
    "draft6, http://json-schema.org/draft-06/schema#",
    "draft7, http://json-schema.org/draft-07/schema#",
    "draft2019-09, https://json-schema.org/draft/2019-09/schema",
    "draft2020-12, https://json-schema.org/draft/2020-12/schema"
  })
  void everyRequiredTestPasses(String draft, String metaSchema) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(SUITE.resolve("tests").resolve(draft))) {
      files = all.filter(Files::isRegularFile).sorted().toList();
    }
    assertThat(files).hasSizeGreaterThan(25);
    assertThat(wrongVerdicts(files, draft, metaSchema)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "anchor",
        "bignum",
        "cross-draft",
        "dynamicRef",
        "ecmascript-regex",
        "float-overflow",
        "id",
        "no-schema",
        "non-bmp-regex",
        "refOfUnknownKeyword",
        "unknownKeyword"
      })
  void optionalTestsPass(String name) throws IOException {
    Path file = SUITE.resolve("tests/draft2020-12/optional/" + name + ".json");
    assertThat(wrongVerdicts(
            List.of(file), "draft2020-12", "https://json-schema.org/draft/2020-12/schema"))
        .isEmpty();
  }

  private static List<String> wrongVerdicts(List<Path> files, String draft, String metaSchema)
      throws IOException {
    Map<String, String> texts = remotes(draft, metaSchema);
    List<String> wrong = new ArrayList<>();
    for (Path file : files) {
      for (JsonNode group : Json.parse(Files.readAllBytes(file))) {
        String name = file.getFileName() + ": " + group.get("description").stringValue();
        texts.put("case/1.0.json", inDraft(group.get("schema"), metaSchema).toString());
        ContractSchema schema;
        try {
          schema = Contracts.of(texts).get(ContractId.parse("case:1.0"));
        } catch (ContractException e) {
          wrong.add(name + ": " + e.getMessage());
          continue;
        }
        for (JsonNode test : group.get("tests")) {
          String description = test.get("description").stringValue();
          // Tidings asserts formats, so these are the only tests whose verdict it reverses.
          boolean expected = test.get("valid").booleanValue()
              && !description.contains("is only an annotation by default");
          boolean read = schema.validateAsReader(test.get("data")).isEmpty();
          boolean written = schema.validateAsWriter(test.get("data")).isEmpty();
          if (read != expected || (written && !read)) {
            wrong.add(name + ": " + description);
          }
        }
      }
    }
    return wrong;
  }

  /**
   * The suite's remote schemas as contract files, each with the address that it is served at as its
   * id.
   */
  private static Map<String, String> remotes(String draft, String metaSchema) throws IOException {
    Path folder = SUITE.resolve("remotes");
    Map<String, String> texts = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String path = FolderSource.relative(folder, file);
        String address = "http://localhost:1234/" + path;
        ObjectNode schema = (ObjectNode) inDraft(Json.parse(Files.readAllBytes(file)), metaSchema);
        String id = draft.equals("draft4") ? "id" : "$id";
        if (!schema.has(id)) {
          schema.put(id, address);
        } else if (!schema.get(id).stringValue().equals(address)) {
          texts.put(
              "moved/" + path,
              "{\"$id\": \"%s\", \"$ref\": \"%s\"}"
                  .formatted(
                      address,
                      "../".repeat(folder.relativize(file).getNameCount()) + "remotes/" + path));
        }
        texts.put("remotes/" + path, schema.toString());
      }
    }
    return texts;
  }

  private static JsonNode inDraft(JsonNode schema, String metaSchema) {
    return schema instanceof ObjectNode object && !object.has("$schema")
        ? object.put("$schema", metaSchema)
        : schema;
  }
}
