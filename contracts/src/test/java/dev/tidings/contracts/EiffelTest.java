package dev.tidings.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;

/** A real family of event schemas, with its own example messages. */
@EnabledIfSystemProperty(named = "testdata.dir", matches = ".+")
class EiffelTest {
  private static final Path EIFFEL = Path.of(System.getProperty("testdata.dir", ""), "eiffel");

  private final Contracts contracts = Contracts.inFolder(EIFFEL.resolve("schemas"));

  @Test
  void everySchemaLoads() {
    assertThat(contracts.problems()).isEmpty();
    assertThat(contracts.names().stream()
            .flatMap(name -> contracts.versions(name).stream()
                .map(version -> contracts.get(new ContractId(name, version)))))
        .hasSize(222)
        .allSatisfy(schema -> assertThat(schema.shape().properties()).containsKeys("meta", "data"));
  }

  @Test
  void everyExampleMayBeReadAndWritten() throws IOException {
    List<Path> examples;
    try (Stream<Path> files = Files.walk(EIFFEL.resolve("examples"))) {
      examples = files.filter(Files::isRegularFile).toList();
    }
    assertThat(examples).hasSize(36);
    for (Path example : examples) {
      JsonNode event = Json.parse(Files.readAllBytes(example));
      ContractSchema schema = contracts.get(ContractId.parse(
          event.at("/meta/type").stringValue() + ":" + event.at("/meta/version").stringValue()));
      assertThat(schema.validateAsReader(event)).as("%s", example).isEmpty();
      assertThat(schema.validateAsWriter(event)).as("%s", example).isEmpty();
    }
  }
}
