package dev.tidings.maven.generate;

import dev.tidings.contracts.SchemaNode;
import dev.tidings.contracts.Shape;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One place in a message.
 *
 * @param shape what may stand there
 * @param declared the subschemas that declare it, for the names and keywords that a shape leaves
 *     out
 */
record Place(Shape shape, List<SchemaNode> declared) {
  private static final Pattern DEFINITION =
      Pattern.compile(".*#.*/(?:\\$defs|definitions)/([^/]+)|(?:.*/)?(\\p{L}[^/.]*)[^/]*#");
  private static final Pattern VERSION_FILE = Pattern.compile("(?i).*/v[0-9][^/]*#");

  Place property(String name, Shape value) {
    return inner(value, node -> node.declaring(name));
  }

  Place items() {
    return inner(
        shape.items(),
        node -> Stream.concat(node.tuple().stream(), node.rest().stream()).toList());
  }

  /**
   * The values under keys that are not named. They may be anything, unless one rule covers every
   * such key.
   */
  Optional<Place> others() {
    boolean covered =
        !isUnion() && !has("if") && (has("additionalProperties") || has("unevaluatedProperties"));
    return shape
        .otherProperties()
        .map(values -> covered
            ? inner(
                values,
                node -> Stream.of(
                        "additionalProperties", "patternProperties", "unevaluatedProperties")
                    .flatMap(keyword -> node.subschemas(keyword).stream())
                    .toList())
            : new Place(Shape.any(), List.of()));
  }

  /** Whether one rule covers every item of an array here. */
  boolean coversItems() {
    return !isUnion()
        && !has("if")
        && !(has("contains") && has("unevaluatedItems"))
        && applied().stream()
            .allMatch(node -> node.tuple().isEmpty() || !node.rest().isEmpty());
  }

  boolean has(String keyword) {
    return applied().stream().anyMatch(node -> node.has(keyword));
  }

  /** Whether it has alternatives, apart from null. */
  boolean isUnion() {
    return applied().stream().anyMatch(node -> branches(node, "oneOf", "anyOf").size() > 1);
  }

  /** The numbers that the schema names as bounds or values here. */
  Stream<BigDecimal> numbers() {
    Stream<JsonNode> bounds = applied().stream()
        .flatMap(node -> Stream.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
            .map(node::keyword));
    return Stream.concat(bounds, shape.values().orElse(List.of()).stream())
        .filter(JsonNode::isNumber)
        .map(JsonNode::decimalValue);
  }

  /** The name of the definition or the shared file that this place merely refers to. */
  Optional<String> definition() {
    String name = null;
    Set<SchemaNode> seen = new HashSet<>();
    for (List<SchemaNode> nodes = declared; nodes.size() == 1 && seen.add(nodes.get(0)); ) {
      SchemaNode node = nodes.get(0);
      Matcher location = DEFINITION.matcher(node.location());
      if (location.matches() && !VERSION_FILE.matcher(node.location()).matches()) {
        name = location.group(location.group(1) != null ? 1 : 2);
      }
      nodes = node.has("properties") ? List.of() : next(node);
    }
    return Optional.ofNullable(name);
  }

  private Place inner(Shape inner, Function<SchemaNode, List<SchemaNode>> step) {
    return new Place(
        inner, applied().stream().flatMap(node -> step.apply(node).stream()).toList());
  }

  private Set<SchemaNode> applied() {
    Set<SchemaNode> applied = new LinkedHashSet<>();
    Deque<SchemaNode> pending = new ArrayDeque<>(declared);
    while (!pending.isEmpty()) {
      SchemaNode node = pending.remove();
      if (applied.add(node)) {
        pending.addAll(node.inPlace());
      }
    }
    return applied;
  }

  private static List<SchemaNode> next(SchemaNode node) {
    return Stream.concat(node.ref().stream(), branches(node, "allOf", "oneOf", "anyOf").stream())
        .toList();
  }

  private static List<SchemaNode> branches(SchemaNode node, String... keywords) {
    return Stream.of(keywords)
        .flatMap(keyword -> node.subschemas(keyword).stream())
        .filter(branch -> !branch.keyword("type").stringValue("").equals("null"))
        .toList();
  }
}
