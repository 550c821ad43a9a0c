package dev.tidings.contracts;

import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SensitiveTest {
  private static String masked(String schema, String message) {
    return Sensitive.in(List.of(schema(schema))).mask(Json.parse(message)).toString();
  }

  @Test
  void aMarkIsFollowedThroughReferencesBranchesListsAndMaps() {
    String schema = """
        {"properties": {
           "id": {"$ref": "#/$defs/secret"},
           "cards": {"items": {"anyOf": [{"type": "null"}, {"properties": {"pan": {"x-sensitive": true}}}]}},
           "pair": {"prefixItems": [{}, {"x-sensitive": true}]},
           "notes": {"properties": {"open": {"x-sensitive": false}}, "additionalProperties": {"x-sensitive": true}},
           "child": {"$ref": "#"}},
         "$defs": {"secret": {"type": "string", "x-sensitive": true}}}""";

    assertThat(masked(schema, """
        {"id": {"wrong": "type"}, "cards": [null, {"pan": 1, "kind": "v"}], "pair": [1, 2, 3],
         "notes": {"open": 1, "other": 2}, "child": {"id": "x"}, "more": 1}""")).isEqualTo(Json.parse("""
        {"id": "***", "cards": [null, {"pan": "***", "kind": "v"}], "pair": [1, "***", 3],
         "notes": {"open": 1, "other": "***"}, "child": {"id": "***"}, "more": 1}""").toString());
  }

  @Test
  void aMarkBesideAReferenceCountsInAnOldDraft() {
    String schema = """
        {"$schema": "http://json-schema.org/draft-07/schema#",
         "properties": {"id": {"$ref": "#/definitions/id", "x-sensitive": true}},
         "definitions": {"id": {"type": "string"}}}""";

    assertThat(masked(schema, "{\"id\": \"x\"}")).isEqualTo("{\"id\":\"***\"}");
  }

  @Test
  void aPropertyCalledLikeTheKeywordIsNoMark() {
    assertThat(Sensitive.in(List.of(schema("{\"properties\": {\"x-sensitive\": true}}")))
            .exists())
        .isFalse();
  }
}
