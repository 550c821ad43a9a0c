package dev.tidings.contracts.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;

/** Pairs of schemas with model-labelled verdicts. */
class LabelledPairsTest {
  @TestFactory
  Stream<DynamicTest> everydayChanges() throws IOException {
    return pairs("changes.jsonl");
  }

  @TestFactory
  Stream<DynamicTest> cornersOfEachKeyword() throws IOException {
    return pairs("corners.jsonl");
  }

  @TestFactory
  Stream<DynamicTest> rewritesMigrationsAndFormats() throws IOException {
    return pairs("rewrites.jsonl");
  }

  private Stream<DynamicTest> pairs(String file) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/compatibility/" + file)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(Json::parse)
          .map(pair -> dynamicTest(pair.get("id").stringValue(), () -> verify(pair)));
    }
  }

  private static void verify(JsonNode pair) {
    ContractSchema old = Schemas.load("1.0", pair.get("old"));
    ContractSchema next = Schemas.load("1.1", pair.get("new"));
    verify(pair, "backward", old, next);
    verify(pair, "forward", next, old);
    assertThat(Compatibility.canRead(old, old).verdict())
        .as("%s with itself", pair.get("id"))
        .isEqualTo(Verdict.COMPATIBLE);
  }

  private static void verify(
      JsonNode pair, String direction, ContractSchema writer, ContractSchema reader) {
    Finding finding = Compatibility.canRead(writer, reader);
    boolean compatible = pair.get(direction).booleanValue();
    assertThat(finding.verdict())
        .as("%s %s, %s: %s", pair.get("id"), pair.get("note"), direction, finding)
        .isEqualTo(compatible ? Verdict.COMPATIBLE : Verdict.INCOMPATIBLE);
    if (!compatible) {
      JsonNode witness = Json.parse(Json.write(finding.witness().orElseThrow()));
      assertThat(writer.validateAsWriter(witness)).isEmpty();
      assertThat(reader.validateAsReader(witness)).isNotEmpty();
    }
  }
}
