package dev.tidings.contracts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * One subschema in its place. A set of contracts has one node for each location, so equal nodes are
 * the same node.
 */
public final class SchemaNode {
  /** Keywords that hold a subschema or a list of them. */
  private static final List<String> DIRECT = List.of(
      "allOf",
      "anyOf",
      "oneOf",
      "not",
      "if",
      "then",
      "else",
      "additionalProperties",
      "unevaluatedProperties",
      "propertyNames",
      "items",
      "prefixItems",
      "additionalItems",
      "unevaluatedItems",
      "contains");

  /** Keywords that hold subschemas by name. */
  private static final List<String> NAMED = List.of(
      "properties",
      "patternProperties",
      "dependencies",
      "dependentSchemas",
      "$defs",
      "definitions");

  private static final List<String> IN_PLACE = List.of(
      "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependencies", "dependentSchemas");

  /** Keywords that describe the members of an object or an array. */
  static final List<String> DESCENDING = List.of(
      "properties",
      "patternProperties",
      "additionalProperties",
      "unevaluatedProperties",
      "items",
      "prefixItems",
      "additionalItems",
      "unevaluatedItems");

  private final Document document;
  private final JsonPointer pointer;
  private final JsonNode json;
  private final Resource resource;
  private final Map<String, SchemaNode> targets = new ConcurrentHashMap<>(2);
  private volatile boolean overridable;
  private volatile @Nullable Validator validator;
  private volatile @Nullable Map<Regex, SchemaNode> patterns;

  SchemaNode(Document document, JsonPointer pointer, JsonNode json, Resource resource) {
    this.document = document;
    this.pointer = pointer;
    this.json = json;
    this.resource = resource;
  }

  /**
   * The subschema as written: an object, {@code true} or {@code false}. It is shared, and must not
   * be changed.
   */
  public JsonNode json() {
    return json;
  }

  /** The draft by which it is read. */
  public Draft draft() {
    return resource.draft();
  }

  /** The file and the JSON pointer, such as {@code order/1.0.json#/properties/total}. */
  public String location() {
    return document.path() + "#" + pointer;
  }

  /**
   * The subschema under these keys, with array indexes as digits: {@code child("allOf", "0")}.
   *
   * @throws IllegalArgumentException if nothing is there
   */
  public SchemaNode child(String... keys) {
    JsonPointer place = pointer;
    for (String key : keys) {
      place = place.appendProperty(key);
    }
    return document
        .node(place, resource)
        .orElseThrow(
            () -> new IllegalArgumentException(location() + " has no " + String.join("/", keys)));
  }

  /** What its {@code $ref} points to, if it has one. */
  public Optional<SchemaNode> ref() {
    return Optional.ofNullable(targets.get("$ref"));
  }

  /**
   * What its {@code $dynamicRef} or {@code $recursiveRef} points to, unless that can depend on the
   * way here.
   */
  public Optional<SchemaNode> dynamicRef() {
    return overridable ? Optional.empty() : Optional.ofNullable(targets.get(dynamicKeyword()));
  }

  /** Notes that these resources may be passed on the way here, and replace a dynamic target. */
  void mayFollow(Set<Resource> resources) {
    SchemaNode target = targets.get(dynamicKeyword());
    if (target != null
        && resources.stream()
            .anyMatch(outer -> !target(dynamicKeyword(), List.of(outer)).equals(target))) {
      overridable = true;
    }
  }

  private String dynamicKeyword() {
    return draft().has("$dynamicRef") ? "$dynamicRef" : "$recursiveRef";
  }

  /** Whether a reader of this subschema accepts the value. */
  public boolean accepts(JsonNode value) {
    return Validation.accepts(this, value);
  }

  @Override
  public String toString() {
    return location();
  }

  Document document() {
    return document;
  }

  JsonPointer pointer() {
    return pointer;
  }

  Resource resource() {
    return resource;
  }

  /** The target of each of its reference keywords. Filled in while the file loads. */
  Map<String, SchemaNode> targets() {
    return targets;
  }

  Validator validator() {
    Validator known = validator;
    if (known == null) {
      known = Validator.of(this);
      validator = known;
    }
    return known;
  }

  /**
   * A keyword's value; missing where the draft lacks the keyword, or ignores it beside
   * {@code $ref}.
   */
  public JsonNode keyword(String name) {
    boolean hidden =
        !draft().isAtLeast(Draft.DRAFT_2019_09) && json.has("$ref") && !name.equals("$ref");
    return hidden || !draft().has(name) ? MissingNode.getInstance() : json.path(name);
  }

  /** Whether it has a keyword that is in force. */
  public boolean has(String keyword) {
    return !keyword(keyword).isMissingNode();
  }

  /** The subschemas of a keyword that is in force. */
  public List<SchemaNode> subschemas(String keyword) {
    return has(keyword)
        ? placesUnder(keyword).stream()
            .map(place -> document.node(place, resource).orElseThrow())
            .toList()
        : List.of();
  }

  /** Where its subschemas are, in force or not. */
  List<JsonPointer> places() {
    return json.propertyNames().stream()
        .filter(keyword ->
            (DIRECT.contains(keyword) || NAMED.contains(keyword)) && draft().has(keyword))
        .flatMap(keyword -> placesUnder(keyword).stream())
        .toList();
  }

  private List<JsonPointer> placesUnder(String keyword) {
    JsonNode value = json.path(keyword);
    JsonPointer place = pointer.appendProperty(keyword);
    if (NAMED.contains(keyword)) {
      return value.propertyNames().stream()
          .filter(name -> value.get(name).isObject() || value.get(name).isBoolean())
          .map(place::appendProperty)
          .toList();
    }
    return value.isArray()
        ? IntStream.range(0, value.size()).mapToObj(place::appendIndex).toList()
        : List.of(place);
  }

  /** The subschemas that may be applied to the very value that this one is applied to. */
  public List<SchemaNode> inPlace() {
    List<SchemaNode> found = new ArrayList<>(targets.values());
    IN_PLACE.forEach(keyword -> found.addAll(subschemas(keyword)));
    return found;
  }

  /** The schemas that apply when an object has a property, by that property's name. */
  public Map<String, SchemaNode> dependents() {
    String keyword = draft().has("dependencies") ? "dependencies" : "dependentSchemas";
    Map<String, SchemaNode> found = new LinkedHashMap<>();
    keyword(keyword).forEachEntry((name, value) -> {
      if (!value.isArray()) {
        found.put(name, child(keyword, name));
      }
    });
    return found;
  }

  /** The subschemas that declare a property, by name or by pattern. */
  public List<SchemaNode> declaring(String name) {
    List<SchemaNode> found = new ArrayList<>(1);
    if (keyword("properties").has(name)) {
      found.add(child("properties", name));
    }
    patterns().forEach((pattern, schema) -> {
      if (pattern.matches(name)) {
        found.add(schema);
      }
    });
    return found;
  }

  private Map<Regex, SchemaNode> patterns() {
    Map<Regex, SchemaNode> known = patterns;
    if (known == null) {
      known = new LinkedHashMap<>();
      for (String pattern : keyword("patternProperties").propertyNames()) {
        known.put(new Regex(pattern), child("patternProperties", pattern));
      }
      patterns = known;
    }
    return known;
  }

  /** The subschemas of an array's first items, one for each position. */
  public List<SchemaNode> tuple() {
    return subschemas(keyword("items").isArray() ? "items" : "prefixItems");
  }

  /** The subschema of the items after those, as a list of one or none. */
  public List<SchemaNode> rest() {
    return subschemas(keyword("items").isArray() ? "additionalItems" : "items");
  }

  /**
   * Where a reference keyword leads when evaluation has passed through these resources, outermost
   * first.
   */
  SchemaNode target(String keyword, Iterable<Resource> scope) {
    SchemaNode target = Objects.requireNonNull(targets.get(keyword));
    String anchor = anchorOf(keyword);
    if (!keyword.equals("$ref") && target.resource.dynamicAnchors().containsKey(anchor)) {
      for (Resource outer : scope) {
        SchemaNode override = outer.dynamicAnchors().get(anchor);
        if (override != null) {
          return override;
        }
      }
    }
    return target;
  }

  private String anchorOf(String keyword) {
    String reference = json.get(keyword).stringValue();
    return reference.substring(reference.indexOf('#') + 1);
  }
}
