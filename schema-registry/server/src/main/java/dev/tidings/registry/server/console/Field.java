package dev.tidings.registry.server.console;

import static java.util.Objects.requireNonNull;

import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.SchemaNode;
import dev.tidings.contracts.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A row of the table of a schema's fields.
 *
 * @param path the names that lead to it; {@code *} is any key of a map, and arrays add no name
 * @param values the only values that it may have, as JSON
 * @param rules its bounds, lengths and patterns
 */
public record Field(
    List<String> path,
    String type,
    boolean required,
    List<String> values,
    List<String> rules,
    String description) {
  /** The most rows of a table. References can make a small schema describe countless places. */
  public static final int MOST = 1_000;

  private static final int DEEPEST = 12;
  private static final Map<String, String> RULES = new TreeMap<>(Map.of(
          "minimum",
          "≥ %s",
          "maximum",
          "≤ %s",
          "exclusiveMinimum",
          "> %s",
          "exclusiveMaximum",
          "< %s",
          "multipleOf",
          "multiple of %s",
          "minLength",
          "length ≥ %s",
          "maxLength",
          "length ≤ %s",
          "minItems",
          "items ≥ %s",
          "maxItems",
          "items ≤ %s",
          "pattern",
          "matches %s"))
      .descendingMap();

  /** The last name of its path. */
  public String name() {
    return path.isEmpty() ? "(the message)" : path.get(path.size() - 1);
  }

  /** All but its name and description, in one line. */
  public String summary() {
    return Stream.concat(
            Stream.of(
                type,
                required ? "required" : "optional",
                values.isEmpty() ? "" : "one of " + String.join(" ", values)),
            rules.stream())
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" · "));
  }

  static List<Field> of(ContractSchema schema) {
    Place root = new Place(List.of(), schema.shape(), always(Stream.of(schema.root())), List.of());
    List<Field> fields = new ArrayList<>();
    root.addMembers(fields);
    return fields.isEmpty() ? List.of(root.field(true)) : fields;
  }

  /** Adds the subschemas that apply wherever these do. */
  private static Set<SchemaNode> always(Stream<SchemaNode> schemas) {
    Set<SchemaNode> all = new LinkedHashSet<>();
    Deque<SchemaNode> pending = schemas.collect(Collectors.toCollection(ArrayDeque::new));
    while (!pending.isEmpty()) {
      SchemaNode next = pending.remove();
      if (all.add(next)) {
        next.ref().ifPresent(pending::add);
        pending.addAll(next.subschemas("allOf"));
      }
    }
    return all;
  }

  /** The shape gives the outline, and the subschemas that always apply give the rules. */
  private record Place(List<String> path, Shape shape, Set<SchemaNode> schemas, List<Shape> above) {
    Field field(boolean required) {
      Place inner = innermost();
      List<String> rules = new ArrayList<>();
      for (SchemaNode schema :
          Stream.concat(schemas.stream(), inner.schemas.stream()).distinct().toList()) {
        RULES.keySet().forEach(keyword -> rule(schema, keyword).ifPresent(rules::add));
        if (schema.keyword("uniqueItems").booleanValue(false)) {
          rules.add("unique items");
        }
        if (schema.json().path("deprecated").booleanValue(false)) {
          rules.add("deprecated");
        }
      }
      if (above.contains(inner.shape)) {
        rules.add("nests as above");
      }
      return new Field(
          path,
          type(0),
          required,
          inner.shape.values().orElse(List.of()).stream()
              .map(JsonNode::toString)
              .toList(),
          rules,
          shape.description().or(inner.shape::description).orElse(""));
    }

    private static Optional<String> rule(SchemaNode schema, String keyword) {
      JsonNode value = schema.keyword(keyword);
      // Draft 4 makes a bound exclusive by a flag beside it.
      String flag = "exclusiveM" + keyword.substring(1);
      String form =
          requireNonNull(RULES.get(schema.keyword(flag).booleanValue(false) ? flag : keyword));
      return value.isNumber() || value.isString()
          ? Optional.of(form.formatted(value.asString()))
          : Optional.empty();
    }

    private String type(int depth) {
      String types = shape.toString().replace("string", shape.format().orElse("string"));
      if (isAnything(shape) && !shape.properties().isEmpty()) {
        return "object"; // Authors often leave the type out beside properties.
      }
      return isArray() && depth < 3
          ? types.replace("array", "array of " + items().type(depth + 1))
          : types;
    }

    private static boolean isAnything(Shape shape) {
      return shape.types().equals(Shape.any().types());
    }

    private boolean isArray() {
      return shape.allows(JsonType.ARRAY) && !shape.allows(JsonType.OBJECT);
    }

    private Place items() {
      return new Place(
          path,
          shape.items(),
          always(schemas.stream()
              .filter(each -> each.tuple().isEmpty())
              .flatMap(each -> each.rest().stream())),
          above);
    }

    private Place innermost() {
      Place place = this;
      for (int depth = 0; depth < DEEPEST && place.isArray(); depth++) {
        place = place.items();
      }
      return place;
    }

    void addMembers(List<Field> fields) {
      Place owner = innermost();
      if (above.contains(owner.shape) || path.size() == DEEPEST) {
        return;
      }
      Set<String> required = owner.shape.required();
      owner
          .shape
          .properties()
          .forEach((name, member) -> owner.add(
              name, member, schema -> schema.declaring(name), required.contains(name), fields));
      owner
          .shape
          .otherProperties()
          .filter(other -> !isAnything(other) || !other.properties().isEmpty())
          .ifPresent(other -> owner.add(
              "*",
              other,
              schema -> schema.has("patternProperties")
                  ? List.of()
                  : schema.subschemas("additionalProperties"),
              false,
              fields));
    }

    private void add(
        String name,
        Shape member,
        Function<SchemaNode, List<SchemaNode>> step,
        boolean required,
        List<Field> fields) {
      if (fields.size() < MOST) {
        Place place = new Place(
            plus(path, name),
            member,
            always(schemas.stream().flatMap(each -> step.apply(each).stream())),
            plus(above, shape));
        fields.add(place.field(required));
        place.addMembers(fields);
      }
    }

    private static <T> List<T> plus(List<T> items, T last) {
      return Stream.concat(items.stream(), Stream.of(last)).toList();
    }
  }
}
