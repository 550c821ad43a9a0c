package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * The subschemas that describe one place in a message, with references and branches followed. It
 * serves the wording of findings and the hints; no verdict rests on it.
 */
record Outline(List<SchemaNode> schemas) {
  static Outline of(SchemaNode root) {
    return new Outline(List.of(root));
  }

  /** These subschemas and all that may apply with them. */
  List<SchemaNode> all() {
    return closure(schema -> true);
  }

  /** Only the subschemas that accept the value. */
  List<SchemaNode> matching(JsonNode value) {
    return closure(schema -> schema.accepts(value));
  }

  private List<SchemaNode> closure(Predicate<SchemaNode> applies) {
    List<SchemaNode> found = new ArrayList<>(schemas);
    Set<SchemaNode> seen = new LinkedHashSet<>(schemas);
    for (int i = 0; i < found.size(); i++) {
      for (SchemaNode next : Keywords.inPlace(found.get(i))) {
        if (seen.add(next) && applies.test(next)) {
          found.add(next);
        }
      }
    }
    return found;
  }

  Outline property(String name) {
    return under(all(), schema -> declaration(schema, name));
  }

  /** The values of a map, or else the items of an array. */
  Outline under(String keyword) {
    return under(all(), schema -> schema.subschemas(keyword));
  }

  /** What the subschemas that match a value apply to one of its members, by name or index. */
  Outline member(JsonNode value, Object step, Applicators applicators) {
    return under(
        matching(value),
        step instanceof Integer index
            ? schema -> Keywords.item(schema, index)
            : applicators.property(step.toString()).subschemas());
  }

  Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    all().forEach(schema -> names.addAll(schema.keyword("properties").propertyNames()));
    return names;
  }

  /** The distinct values that a keyword has here. */
  List<JsonNode> values(String keyword) {
    return values(all(), keyword);
  }

  static List<JsonNode> values(List<SchemaNode> schemas, String keyword) {
    return schemas.stream()
        .map(schema -> schema.keyword(keyword))
        .filter(value -> !value.isMissingNode())
        .distinct()
        .toList();
  }

  private static List<SchemaNode> declaration(SchemaNode schema, String name) {
    return schema.keyword("properties").has(name)
        ? List.of(schema.child("properties", name))
        : List.of();
  }

  private static Outline under(
      List<SchemaNode> schemas, Function<SchemaNode, List<SchemaNode>> members) {
    return new Outline(schemas.stream()
        .flatMap(schema -> members.apply(schema).stream())
        .distinct()
        .toList());
  }
}
