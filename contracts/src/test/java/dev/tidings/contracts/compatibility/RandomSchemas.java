package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Random schemas, edits and messages over one small vocabulary, so that they often meet. It shares
 * no code with the checker.
 */
final class RandomSchemas {
  private static final List<String> NAMES = List.of("a", "b", "c", "ab");
  private static final List<String> TYPES =
      List.of("string", "integer", "number", "boolean", "null", "object", "array");
  private static final List<String> PATTERNS =
      List.of("^a", "b$", "^[a-c]+$", "^.{2}$", "\\d", "^(?!ab)", "^(a|b)*$", "^$|c", "@");
  private static final List<String> FORMATS =
      List.of("date", "date-time", "email", "ipv4", "uri", "hostname");
  private static final List<JsonNode> SCALARS = Json.parse("""
              [null, true, false, -1, 0, 0.5, 1, 1.0, 1.5, 2, 3, 4, 6, 0.25, "", "a", "b", "c", "ab", "ba",
               "abc", "a1", "d", "\\n", "😀", "2026-03-01", "2026-03-01T10:00:00Z", "a@b.co", "10.0.0.1", "a:b"]
              """).valueStream().toList();

  private final Random random;
  private final boolean draft7;

  /** The subschemas of the schema made last. */
  private final List<ObjectNode> made = new ArrayList<>();

  RandomSchemas(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    draft7 = random.nextInt(5) == 0;
  }

  /** A schema, and the same after an edit or two. */
  List<JsonNode> pair() {
    ObjectNode root = object();
    fill(root, 3, false);
    ObjectNode shared = object();
    fill(shared, 2, false);
    root.putObject(definitions()).set("d", shared);
    if (draft7) {
      root.put("$schema", "http://json-schema.org/draft-07/schema#");
    }
    JsonNode before = root.deepCopy();
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      edit(pick(made));
    }
    return List.of(before, root);
  }

  private void edit(ObjectNode schema) {
    List<String> keywords = new ArrayList<>(schema.propertyNames());
    keywords.removeAll(List.of(definitions(), "$schema"));
    int choice = random.nextInt(4);
    if (choice == 0 && !keywords.isEmpty()) {
      schema.remove(pick(keywords));
    } else if (choice == 1 && schema.get("properties") instanceof ObjectNode properties) {
      properties.set(pick(NAMES), schema(1, true));
    } else if (choice == 2 && schema.has("anyOf")) {
      schema.set("oneOf", schema.remove("anyOf"));
    } else {
      addKeyword(schema, schema.path("type").stringValue(pick(TYPES)), 1, false);
    }
  }

  private JsonNode schema(int depth, boolean nested) {
    if (random.nextInt(12) == 0) {
      return BooleanNode.valueOf(random.nextBoolean());
    }
    ObjectNode schema = object();
    if (nested && random.nextInt(8) == 0) {
      return schema.put("$ref", random.nextBoolean() ? "#" : "#/" + definitions() + "/d");
    }
    fill(schema, depth, nested);
    return schema;
  }

  private void fill(ObjectNode schema, int depth, boolean nested) {
    made.add(schema);
    String type = depth > 0 && random.nextBoolean()
        ? pick(List.of("object", "object", "array"))
        : pick(TYPES);
    if (random.nextInt(4) > 0) {
      schema.put("type", type);
    }
    if (type.equals("object") && depth > 0 && random.nextInt(4) > 0) {
      named(schema, "properties", NAMES, () -> schema(depth - 1, true));
    }
    for (int count = random.nextInt(3); count > 0; count--) {
      addKeyword(schema, type, depth, nested);
    }
  }

  private void addKeyword(ObjectNode schema, String type, int depth, boolean nested) {
    Supplier<JsonNode> inPlace = () -> related(type, depth - 1, nested);
    if (depth > 0 && random.nextInt(3) == 0) {
      switch (random.nextInt(6)) {
        case 0 -> schema.set("not", inPlace.get());
        case 1 -> {
          schema.set("if", inPlace.get());
          schema.set(pick(List.of("then", "else")), inPlace.get());
          schema.set("then", inPlace.get());
        }
        default ->
          schema.set(pick(List.of("allOf", "anyOf", "oneOf")), several(inPlace).add(inPlace.get()));
      }
    } else if (random.nextInt(10) == 0) {
      schema.set("enum", several(() -> value(1)));
    } else {
      switch (type) {
        case "string" -> stringKeyword(schema);
        case "integer", "number" -> numberKeyword(schema);
        case "array" -> arrayKeyword(schema, () -> schema(depth - 1, true));
        case "object" ->
          objectKeyword(
              schema,
              depth > 0
                  ? () -> schema(depth - 1, true)
                  : () -> BooleanNode.valueOf(random.nextBoolean()),
              inPlace);
        default ->
          schema.putArray("type").add(type).add(pick(List.of("string", "integer", "object")));
      }
    }
  }

  /** A subschema that mostly speaks of the same type as its parent. */
  private JsonNode related(String type, int depth, boolean nested) {
    if (random.nextInt(3) == 0) {
      return schema(depth, nested);
    }
    ObjectNode schema = object();
    made.add(schema);
    addKeyword(schema, type, depth, nested);
    if (type.equals("object") && random.nextBoolean()) {
      named(schema, "properties", NAMES, () -> schema(depth - 1, true));
    }
    return schema;
  }

  private void stringKeyword(ObjectNode schema) {
    switch (random.nextInt(4)) {
      case 0 -> schema.put("format", pick(FORMATS));
      case 1 -> schema.put("pattern", pick(PATTERNS));
      default -> schema.put(pick(List.of("minLength", "maxLength")), random.nextInt(4));
    }
  }

  private void numberKeyword(ObjectNode schema) {
    if (random.nextInt(3) == 0) {
      schema.put("multipleOf", pick(List.of(0.5, 1.0, 1.5, 2.0, 3.0)));
    } else {
      schema.put(
          pick(List.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")),
          random.nextInt(8) / 2.0 - 0.5);
    }
  }

  private void arrayKeyword(ObjectNode schema, Supplier<JsonNode> member) {
    switch (random.nextInt(8)) {
      case 0 -> schema.put(pick(List.of("minItems", "maxItems")), random.nextInt(4));
      case 1 -> schema.put("uniqueItems", true);
      case 2 -> schema.set(draft7 ? "items" : "prefixItems", several(member));
      case 3 -> schema.set("contains", member.get());
      case 4 ->
        schema
            .put(pick(List.of("minContains", "maxContains")), random.nextInt(3))
            .set("contains", member.get());
      case 5 -> schema.set(draft7 ? "additionalItems" : "unevaluatedItems", member.get());
      default -> schema.set("items", member.get());
    }
  }

  private void objectKeyword(
      ObjectNode schema, Supplier<JsonNode> member, Supplier<JsonNode> inPlace) {
    switch (random.nextInt(10)) {
      case 0 -> schema.put(pick(List.of("minProperties", "maxProperties")), random.nextInt(4));
      case 1 -> named(schema, "patternProperties", PATTERNS, member);
      case 2 -> schema.set("additionalProperties", member.get());
      case 3 -> schema.set("unevaluatedProperties", member.get());
      case 4 -> stringKeyword(schema.putObject("propertyNames"));
      case 5 ->
        named(
            schema,
            draft7 ? "dependencies" : "dependentRequired",
            NAMES,
            () -> array().add(pick(NAMES)));
      case 6 ->
        schema
            .putObject(draft7 ? "dependencies" : "dependentSchemas")
            .set(pick(NAMES), inPlace.get());
      default -> schema.putArray("required").add(pick(NAMES));
    }
  }

  private void named(
      ObjectNode schema, String keyword, List<String> names, Supplier<JsonNode> value) {
    ObjectNode entries = schema.putObject(keyword);
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      entries.set(pick(names), value.get());
    }
  }

  private ArrayNode several(Supplier<JsonNode> element) {
    ArrayNode array = array().add(element.get());
    JsonNode second = element.get();
    return random.nextBoolean() && !second.equals(array.get(0)) && !second.isNumber()
        ? array.add(second)
        : array;
  }

  /** Any value. */
  JsonNode value(int depth) {
    int choice = depth <= 0 ? 0 : random.nextInt(4);
    if (choice < 2) {
      return pick(SCALARS);
    }
    ObjectNode object = object();
    ArrayNode array = array();
    for (int count = random.nextInt(4); count > 0; count--) {
      object.set(
          random.nextInt(6) == 0 ? pick(List.of("d", "a1", "", "ba")) : pick(NAMES),
          value(depth - 1));
      array.add(value(depth - 1));
    }
    return choice == 2 ? object : array;
  }

  /** A value that differs from this one in one place. */
  JsonNode near(JsonNode value) {
    if (!value.isContainer() || random.nextInt(8) == 0) {
      return value(2);
    }
    JsonNode copy = value.deepCopy();
    if (copy instanceof ObjectNode object) {
      String name = random.nextInt(6) == 0 ? "d" : pick(NAMES);
      if (object.has(name) && random.nextInt(4) == 0) {
        object.remove(name);
      } else {
        object.set(name, near(object.path(name)));
      }
    } else if (copy instanceof ArrayNode array) {
      int index = random.nextInt(array.size() + 1);
      if (index == array.size()) {
        array.add(index > 0 && random.nextBoolean() ? array.get(0) : value(1));
      } else if (random.nextInt(4) == 0) {
        array.remove(index);
      } else {
        array.set(index, near(array.get(index)));
      }
    }
    return copy;
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private String definitions() {
    return draft7 ? "definitions" : "$defs";
  }

  private static ObjectNode object() {
    return Json.mapper().createObjectNode();
  }

  private static ArrayNode array() {
    return Json.mapper().createArrayNode();
  }
}
