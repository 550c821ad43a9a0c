package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Draft;
import dev.tidings.contracts.SchemaNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Readings of a subschema that several steps need. */
final class Keywords {
  private Keywords() {}

  static boolean isDefined(Draft draft, String keyword) {
    return (keyword.equals("minContains") || keyword.equals("maxContains"))
        ? draft.isAtLeast(Draft.DRAFT_2019_09)
        : draft.has(keyword);
  }

  static List<String> required(SchemaNode schema) {
    return schema.keyword("required").valueStream().map(JsonNode::stringValue).toList();
  }

  /** The subschema of the item at an index, if any. */
  static List<SchemaNode> item(SchemaNode schema, int index) {
    List<SchemaNode> tuple = schema.tuple();
    return index < tuple.size() ? List.of(tuple.get(index)) : schema.rest();
  }

  static List<SchemaNode> references(SchemaNode schema) {
    return Stream.concat(schema.ref().stream(), schema.dynamicRef().stream()).toList();
  }

  /** The subschemas that may describe the same value as this one, which a negated one does not. */
  static List<SchemaNode> inPlace(SchemaNode schema) {
    List<SchemaNode> found = new ArrayList<>(schema.inPlace());
    schema.subschemas("not").forEach(found::remove);
    return found;
  }

  /** Whether it has a reference whose target depends on the way that led to it. */
  static boolean isDynamic(SchemaNode schema) {
    return (schema.has("$dynamicRef") || schema.has("$recursiveRef"))
        && schema.dynamicRef().isEmpty();
  }
}
