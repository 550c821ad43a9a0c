package dev.tidings.contracts;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Schemas and messages for tests, written with single quotes. */
public final class Schemas {
  private Schemas() {}

  public static ContractSchema schema(String text) {
    return contracts("test/1.0.json", text).get(ContractId.parse("test:1.0"));
  }

  /** Contracts from a path, its text, the next path, and so on. */
  public static Contracts contracts(String... pathsAndTexts) {
    Map<String, String> files = new HashMap<>();
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      files.put(pathsAndTexts[i], pathsAndTexts[i + 1].replace('\'', '"'));
    }
    return Contracts.of(files);
  }

  public static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }
}
