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
  void aValueOfAnotherShapeIsMaskedWhole() {
    String schema = "{'properties':{'id':{'x-sensitive':true},'tags':{'items':{}}}}";

    assertThat(masked(schema, "[{\"id\":1}]")).isEqualTo("\"***\"");
    assertThat(masked(schema, "\"{\\\"id\\\":1}\"")).isEqualTo("\"***\"");
    assertThat(masked(schema, "{\"tags\":\"open\"}")).isEqualTo("{\"tags\":\"open\"}");
  }

  @Test
  void aMarkOnKeysOrContentCoversTheWhole() {
    assertThat(masked("{'propertyNames':{'x-sensitive':true}}", "{\"a\":1}")).isEqualTo("\"***\"");
    assertThat(masked("{'contentSchema':{'properties':{'a':{'x-sensitive':true}}}}", "\"x\""))
        .isEqualTo("\"***\"");
    assertThat(masked("{'prefixItems':[{}],'contains':{'x-sensitive':true}}", "[1]"))
        .isEqualTo("[\"***\"]");
  }

  @Test
  void aViolationNamesNoKeyOfAMarkedMap() {
    ContractSchema schema = schema("""
        {'properties':{'secret':{'x-sensitive':true,'properties':{'n':false},'additionalProperties':{'items':{'type':'string'}}}},
         'additionalProperties':false}""");
    String message = """
        {"open":1,"secret":{"n":1,"MARK":[1],"odd.\\"MARK":[1],"%s":[1]}}""".formatted("long MARK".repeat(99));

    assertThat(schema.validateAsReader(Json.parse(message)))
        .map(Violation::path)
        .hasSize(5)
        .contains("$.open", "$.secret.n", "$.secret.***[0]")
        .noneMatch(path -> path.contains("MARK"));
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
