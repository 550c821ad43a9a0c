package dev.tidings.contracts.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Schemas for tests. In their text a single quote stands for a double one. */
final class Schemas {
  private Schemas() {}

  static ContractSchema load(String version, Object json) {
    return Contracts.of(Map.of("order/" + version + ".json", json.toString()))
        .get(ContractId.parse("order:" + version));
  }

  static String json(String text) {
    return text.replace('\'', '"');
  }

  static Comparison compare(String old, String next) {
    return compare(old, next, "");
  }

  static Comparison compare(String old, String next, String settings) {
    Map<String, String> files = Map.of(
        "order/1.0.json",
        json(old),
        "order/1.1.json",
        json(next),
        "order/contract.properties",
        settings);
    return Compatibility.check(Contracts.of(files)).get(0);
  }

  /** Checks the verdicts on one message against the validator; true if a writer may send it. */
  static boolean agreesOn(ContractSchema schema, JsonNode message, String label) {
    boolean readable = schema.validateAsReader(message).isEmpty();
    boolean sendable = schema.validateAsWriter(message).isEmpty();
    Finding read = Compatibility.canRead(load("1.1", "{\"const\":" + message + "}"), schema);
    Finding sent =
        Compatibility.canRead(schema, load("1.1", "{\"not\":{\"const\":" + message + "}}"));
    assertThat(List.of(read.verdict(), sent.verdict()))
        .as("%s: %s under %s: %s, %s", label, message, schema.root().json(), read, sent)
        .containsExactly(
            readable ? Verdict.COMPATIBLE : Verdict.INCOMPATIBLE,
            sendable ? Verdict.INCOMPATIBLE : Verdict.COMPATIBLE);
    return sendable;
  }

  static String list(int count, IntFunction<String> element) {
    return IntStream.range(0, count).mapToObj(element).collect(Collectors.joining(","));
  }

  /** An object whose properties all have this limit, every second one required. */
  static String wide(int properties, int maxLength) {
    return "{'type':'object','properties':{%s},'required':[%s]}"
        .formatted(
            list(
                properties,
                i -> "'p%d':{'type':'string','maxLength':%d}".formatted(i, maxLength + i)),
            list(properties / 2, i -> "'p" + 2 * i + "'"));
  }

  /** More pigeons than holes, each in a hole of its own: unsatisfiable, and hard to prove so. */
  static String pigeons(int holes) {
    IntFunction<String> seat =
        pigeon -> "{'anyOf':[%s]}".formatted(list(holes, hole -> sits(pigeon, hole)));
    IntFunction<String> alone =
        hole -> "{'oneOf':[%s]}".formatted(list(holes + 1, pigeon -> sits(pigeon, hole)));
    return "{'type':'object','allOf':[%s,%s]}".formatted(list(holes + 1, seat), list(holes, alone));
  }

  private static String sits(int pigeon, int hole) {
    return "{'required':['p%dh%d']}".formatted(pigeon, hole);
  }
}
