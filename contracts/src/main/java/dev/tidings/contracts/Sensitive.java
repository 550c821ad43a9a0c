package dev.tidings.contracts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The values that a schema marks with {@code "x-sensitive": true}. */
public final class Sensitive {
  /** What is shown in place of such a value. */
  public static final String MASK = "***";

  private static final String KEYWORD = "x-sensitive";

  private static final List<String> OF_OBJECTS =
      List.of("properties", "patternProperties", "additionalProperties", "unevaluatedProperties");
  private static final List<String> OF_ARRAYS =
      List.of("items", "prefixItems", "unevaluatedItems", "contains");

  /** A step of a {@link Violation#path}. A long name has been cut short, without its last quote. */
  private static final Pattern STEP =
      Pattern.compile("[.]([^.\\[]++)|\\[\"((?:[^\"\\\\]|\\\\.)*+)\"?\\]?|\\[(\\d{1,9})\\]");

  private final List<SchemaNode> roots;
  private final boolean exists;
  private final Map<SchemaNode, Set<SchemaNode>> applied = new ConcurrentHashMap<>();

  private final Map<SchemaNode, Boolean> marking = new ConcurrentHashMap<>();

  private Sensitive(List<SchemaNode> roots) {
    this.roots = roots;
    this.exists = reach(roots, Sensitive::below).stream().anyMatch(Sensitive::isMarked);
  }

  /** Returns what any of these schemas marks, in any of its branches. Threads may share it. */
  public static Sensitive in(Collection<ContractSchema> schemas) {
    return new Sensitive(schemas.stream().map(ContractSchema::root).toList());
  }

  /** Whether anything is marked. */
  public boolean exists() {
    return exists;
  }

  /** Whether the property at a path is marked, or is inside one that is. */
  public boolean covers(List<String> path) {
    Set<SchemaNode> schemas = inPlace(roots.stream());
    for (int i = 0; i < path.size() && !anyMarked(schemas); i++) {
      schemas = ofProperty(schemas, path.get(i));
    }
    return anyMarked(schemas);
  }

  /** Returns a copy of a message with each marked value masked. It need not be valid. */
  public JsonNode mask(JsonNode message) {
    return exists ? mask(message, inPlace(roots.stream())) : message;
  }

  private JsonNode mask(JsonNode value, Set<SchemaNode> schemas) {
    if (anyMarked(schemas)) {
      return StringNode.valueOf(MASK);
    }
    if (schemas.stream().noneMatch(this::hasMarks) || !(value.isContainer() || value.isString())) {
      return value;
    }
    // The marks are not where the schema has them, as in JSON that was encoded twice.
    if (!describes(schemas, value)) {
      return StringNode.valueOf(MASK);
    }
    if (value.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      value.forEachEntry((name, member) -> copy.set(name, mask(member, ofProperty(schemas, name))));
      return copy;
    }
    ArrayNode copy = JsonNodeFactory.instance.arrayNode();
    value.forEach(item -> copy.add(mask(item, ofItem(schemas, copy.size()))));
    return copy;
  }

  private static boolean describes(Set<SchemaNode> schemas, JsonNode value) {
    return value.isContainer()
        && (value.isObject() ? OF_OBJECTS : OF_ARRAYS)
            .stream().anyMatch(keyword -> schemas.stream().anyMatch(schema -> schema.has(keyword)));
  }

  private boolean hasMarks(SchemaNode schema) {
    return marking.computeIfAbsent(
        schema,
        top -> reach(List.of(top), Sensitive::below).stream().anyMatch(Sensitive::isMarked));
  }

  /** Masks the keys that a path names inside a marked value, unless the schema declares them. */
  public String maskPath(String path) {
    if (!exists) {
      return path;
    }
    StringBuilder masked = new StringBuilder();
    Set<SchemaNode> schemas = inPlace(roots.stream());
    boolean inside = false;
    Matcher step = STEP.matcher(path);
    while (step.find()) {
      inside |= anyMarked(schemas);
      String name = step.group(1) != null ? step.group(1) : step.group(2);
      boolean open = name == null
          || !inside
          || schemas.stream().anyMatch(schema -> schema.keyword("properties").has(name));
      step.appendReplacement(masked, open ? "$0" : "." + MASK);
      schemas = name == null
          ? ofItem(schemas, Integer.parseInt(step.group(3)))
          : ofProperty(schemas, name);
    }
    return step.appendTail(masked).toString();
  }

  private Set<SchemaNode> ofProperty(Set<SchemaNode> parents, String name) {
    List<SchemaNode> declared =
        parents.stream().flatMap(parent -> parent.declaring(name).stream()).toList();
    return inPlace(Stream.concat(declared.stream(), parents.stream().flatMap(parent -> {
      List<SchemaNode> others = new ArrayList<>();
      if (parent.declaring(name).isEmpty()) {
        others.addAll(parent.subschemas("additionalProperties"));
      }
      if (declared.isEmpty()) {
        others.addAll(parent.subschemas("unevaluatedProperties"));
      }
      return others.stream();
    })));
  }

  private Set<SchemaNode> ofItem(Set<SchemaNode> parents, int index) {
    return inPlace(parents.stream()
        .flatMap(parent -> index < parent.tuple().size()
            ? Stream.concat(
                Stream.of(parent.tuple().get(index)), parent.subschemas("contains").stream())
            : Stream.of(
                    parent.rest(),
                    parent.subschemas("unevaluatedItems"),
                    parent.subschemas("contains"))
                .flatMap(List::stream)));
  }

  private Set<SchemaNode> inPlace(Stream<SchemaNode> schemas) {
    return schemas
        .flatMap(schema ->
            applied
                .computeIfAbsent(schema, first -> reach(List.of(first), SchemaNode::inPlace))
                .stream())
        .collect(Collectors.toSet());
  }

  private static List<SchemaNode> below(SchemaNode schema) {
    List<SchemaNode> found = new ArrayList<>(schema.inPlace());
    SchemaNode.DESCENDING.forEach(keyword -> found.addAll(schema.subschemas(keyword)));
    found.addAll(schema.subschemas("contains"));
    return found;
  }

  private static Set<SchemaNode> reach(
      List<SchemaNode> start, Function<SchemaNode, List<SchemaNode>> next) {
    Set<SchemaNode> found = new HashSet<>(start);
    Deque<SchemaNode> open = new ArrayDeque<>(start);
    while (!open.isEmpty()) {
      next.apply(open.remove()).stream().filter(found::add).forEach(open::add);
    }
    return found;
  }

  private static boolean anyMarked(Set<SchemaNode> schemas) {
    return schemas.stream().anyMatch(Sensitive::isMarked);
  }

  /**
   * It also counts beside a {@code $ref} in an old draft, and written as a string. One on an
   * object's keys, or on a text's content, covers the whole.
   */
  private static boolean isMarked(SchemaNode schema) {
    return Stream.concat(
            Stream.of(schema.json().path(KEYWORD)),
            Stream.of("propertyNames", "contentSchema")
                .flatMap(keyword -> schema.json().path(keyword).findValues(KEYWORD).stream()))
        .anyMatch(mark -> !mark.isMissingNode() && mark.booleanValue(true));
  }
}
