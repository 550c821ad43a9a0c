package dev.tidings.registry.server.export;

import dev.tidings.contracts.SchemaNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites a schema of any draft, and all that it refers to, as AsyncAPI's schema objects, which
 * are draft 7. What that draft cannot say is kept under an {@code x-} name.
 */
final class Draft7 {
  private static final List<String> PLAIN = List.of(
      "type",
      "enum",
      "const",
      "format",
      "pattern",
      "minLength",
      "maxLength",
      "multipleOf",
      "minItems",
      "maxItems",
      "uniqueItems",
      "required",
      "minProperties",
      "maxProperties");
  private static final List<String> NOTES = List.of("title", "description");
  private static final List<String> ONE_SCHEMA =
      List.of("additionalProperties", "propertyNames", "contains", "not", "if", "then", "else");
  private static final List<String> SCHEMA_LISTS = List.of("allOf", "anyOf", "oneOf");
  private static final List<String> SCHEMA_MAPS = List.of("properties", "patternProperties");

  private final ObjectNode components;
  private final String name;
  private final Map<SchemaNode, String> names = new HashMap<>();
  private final Deque<SchemaNode> pending = new ArrayDeque<>();

  private Draft7(ObjectNode components, String name) {
    this.components = components;
    this.name = name;
  }

  /** Adds a schema to {@code components.schemas} under a name, and gives a reference to it. */
  static ObjectNode add(ObjectNode components, String name, SchemaNode root) {
    Draft7 writer = new Draft7(components, name);
    ObjectNode reference = writer.refer(root);
    while (!writer.pending.isEmpty()) {
      SchemaNode next = writer.pending.remove();
      components.set(writer.names.get(next), writer.object(next));
    }
    return reference;
  }

  private ObjectNode refer(SchemaNode target) {
    if (!names.containsKey(target)) {
      String place = target.location().replaceAll(".*/|\\.json#?$", "").replaceAll("[^\\w-]", "_");
      names.put(target, names.isEmpty() ? name : name + "_" + names.size() + "_" + place);
      pending.add(target);
    }
    return components.objectNode().put("$ref", "#/components/schemas/" + names.get(target));
  }

  private JsonNode convert(SchemaNode schema) {
    return schema.json().isBoolean() ? schema.json() : object(schema);
  }

  private ObjectNode object(SchemaNode schema) {
    ObjectNode out = components.objectNode();
    if (!schema.json().booleanValue(true)) {
      out.putObject("not");
    }
    NOTES.forEach(
        note -> schema.json().path(note).stringValueOpt().ifPresent(text -> out.put(note, text)));
    if (schema.json().path("deprecated").booleanValue(false)) {
      out.put("deprecated", true);
    }
    PLAIN.forEach(keyword -> copy(schema.keyword(keyword), keyword, out));
    copy(schema.json().path("default"), "default", out);
    if (schema.json().path("examples").isArray()) {
      copy(schema.json().path("examples"), "examples", out);
    }
    bound(schema, "minimum", "exclusiveMinimum", out);
    bound(schema, "maximum", "exclusiveMaximum", out);
    ONE_SCHEMA.forEach(
        keyword -> schema.subschemas(keyword).forEach(sub -> out.set(keyword, convert(sub))));
    SCHEMA_LISTS.forEach(keyword -> schema
        .subschemas(keyword)
        .forEach(sub -> out.withArrayProperty(keyword).add(convert(sub))));
    SCHEMA_MAPS.forEach(keyword -> schema
        .keyword(keyword)
        .propertyNames()
        .forEach(
            key -> out.withObjectProperty(keyword).set(key, convert(schema.child(keyword, key)))));
    schema.tuple().forEach(item -> out.withArrayProperty("items").add(convert(item)));
    schema
        .rest()
        .forEach(
            item -> out.set(schema.tuple().isEmpty() ? "items" : "additionalItems", convert(item)));
    dependencies(schema, out);
    Stream.of("unevaluatedProperties", "unevaluatedItems")
        .forEach(keyword ->
            schema.subschemas(keyword).forEach(sub -> out.set("x-" + keyword, convert(sub))));
    Stream.of("minContains", "maxContains")
        .forEach(keyword -> copy(schema.keyword(keyword), "x-" + keyword, out));

    List<ObjectNode> references = Stream.concat(schema.ref().stream(), schema.dynamicRef().stream())
        .map(this::refer)
        .toList();
    if (out.isEmpty() && references.size() == 1) {
      return references.get(0);
    }
    // Draft 7 ignores whatever stands beside a $ref.
    references.forEach(reference -> out.withArrayProperty("allOf").add(reference));
    return out;
  }

  private void dependencies(SchemaNode schema, ObjectNode out) {
    schema
        .dependents()
        .forEach((key, sub) -> out.withObjectProperty("dependencies").set(key, convert(sub)));
    for (String keyword : List.of("dependencies", "dependentRequired")) {
      schema.keyword(keyword).forEachEntry((key, required) -> {
        if (required.isArray()) {
          ObjectNode owner =
              out.path("dependencies").has(key) ? out.withArrayProperty("allOf").addObject() : out;
          owner.withObjectProperty("dependencies").set(key, required);
        }
      });
    }
  }

  /** Draft 4 makes a bound exclusive by a flag beside it. */
  private static void bound(SchemaNode schema, String inclusive, String exclusive, ObjectNode out) {
    JsonNode flag = schema.keyword(exclusive);
    copy(
        schema.keyword(inclusive),
        flag.isBoolean() && flag.booleanValue() ? exclusive : inclusive,
        out);
    if (flag.isNumber()) {
      out.set(exclusive, flag);
    }
  }

  /**
   * AsyncAPI's tools follow a {@code $ref} even within a value, so such a value is kept as text.
   */
  private static void copy(JsonNode value, String keyword, ObjectNode out) {
    if (value.findValue("$ref") != null) {
      out.put("x-" + keyword, value.toString());
    } else if (!value.isMissingNode()) {
      out.set(keyword, value);
    }
  }
}
