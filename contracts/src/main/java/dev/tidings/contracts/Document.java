package dev.tidings.contracts;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;

/** One parsed schema file, with its subschemas indexed by place, {@code $id} and anchor. */
final class Document {
  /** The scheme of the base URI of a file with no {@code $id}. */
  static final String SCHEME = "contracts";

  private final String path;
  private final String label;
  private final String text;
  private final JsonNode json;
  private final Map<String, SchemaNode> byPointer = new ConcurrentHashMap<>();
  private final Map<JsonNode, SchemaNode> byJson =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final Map<URI, SchemaNode> byUri = new HashMap<>();
  private final List<SchemaNode> schemas = new ArrayList<>();
  private final Set<String> problems = new LinkedHashSet<>();
  private final Map<String, String> dialectFiles;
  private final SchemaNode root;

  /**
   * Indexes a file.
   *
   * @param label what messages call the file
   * @param dialectFiles the files that decided its draft
   */
  Document(
      String path,
      String label,
      String text,
      JsonNode json,
      Draft draft,
      Map<String, String> dialectFiles) {
    this.path = path;
    this.label = label;
    this.text = text;
    this.json = json;
    this.dialectFiles = dialectFiles;
    Resource file = new Resource(uriOf(path), draft, JsonPointer.empty());
    this.root = index(JsonPointer.empty(), file);
    byUri.putIfAbsent(file.base(), root);
  }

  static URI uriOf(String path) {
    try {
      return new URI(SCHEME, null, "/" + path, null);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  String path() {
    return path;
  }

  String text() {
    return text;
  }

  Map<String, String> dialectFiles() {
    return dialectFiles;
  }

  SchemaNode root() {
    return root;
  }

  /** Every subschema. The list grows when a reference points into an unknown keyword. */
  List<SchemaNode> schemas() {
    return schemas;
  }

  /** The resources in this file. */
  Map<URI, SchemaNode> byUri() {
    return byUri;
  }

  Set<String> problems() {
    return problems;
  }

  /** The node of one of this file's JSON objects. */
  SchemaNode nodeOf(JsonNode object) {
    return Objects.requireNonNull(byJson.get(object), "not a subschema");
  }

  /** The node at a place, whether or not a subschema stands there. */
  Optional<SchemaNode> node(JsonPointer place, Resource within) {
    return Optional.ofNullable(byPointer.computeIfAbsent(place.toString(), unused -> {
      JsonNode value = json.at(place);
      return value.isMissingNode() ? null : new SchemaNode(this, place, value, within);
    }));
  }

  boolean isIndexed(JsonPointer place) {
    return byPointer.containsKey(place.toString())
        && (json.at(place).isBoolean() || byJson.containsKey(json.at(place)));
  }

  /** Records the value at a place as a schema, with all of its subschemas. */
  SchemaNode index(JsonPointer place, Resource outer) {
    if (isIndexed(place)) {
      return node(place, outer).orElseThrow();
    }
    JsonNode value = json.at(place);
    Draft draft = Draft.ofUri(value.path("$schema").stringValue("")).orElse(outer.draft());
    String id = value.path(draft.idKeyword()).stringValue("");
    boolean idIsHidden =
        value.has("$ref") && !draft.isAtLeast(Draft.DRAFT_2019_09) && !place.matches();
    Resource resource = outer;
    if (!id.isEmpty() && !id.startsWith("#") && !idIsHidden) {
      try {
        resource = new Resource(outer.resolve(id), draft, place);
      } catch (IllegalArgumentException e) {
        report(place.appendProperty(draft.idKeyword()), Excerpt.quoted(id) + " is not a URI");
      }
    }
    SchemaNode node = new SchemaNode(this, place, value, resource);
    byPointer.put(place.toString(), node);
    byJson.put(value, node);
    schemas.add(node);
    if (!resource.equals(outer)) {
      claim(byUri, resource.base(), node, "the id " + Excerpt.quoted(id));
    }
    indexAnchors(node, id.contains("#") && !idIsHidden ? id.substring(id.indexOf('#') + 1) : "");
    for (JsonPointer child : node.places()) {
      index(child, resource);
    }
    return node;
  }

  private void indexAnchors(SchemaNode node, String idFragment) {
    Resource resource = node.resource();
    String dynamic = node.keyword("$dynamicAnchor").stringValue("");
    for (String name : List.of(idFragment, node.keyword("$anchor").stringValue(""), dynamic)) {
      // Generators write ids such as "#/properties/name", which are no anchors.
      if (!name.isEmpty() && !name.startsWith("/")) {
        claim(resource.anchors(), name, node, "the anchor " + Excerpt.quoted(name));
      }
    }
    if (!dynamic.isEmpty()
        || (node.keyword("$recursiveAnchor").booleanValue(false)
            && node.pointer().equals(resource.root()))) {
      resource.dynamicAnchors().put(dynamic, node);
    }
  }

  private <K> void claim(Map<K, SchemaNode> owners, K key, SchemaNode node, String what) {
    SchemaNode owner = owners.putIfAbsent(key, node);
    if (owner != null && !owner.json().equals(node.json())) {
      report(node.pointer(), what + " is already used at #" + owner.pointer());
    }
  }

  void report(JsonPointer place, String problem) {
    problems.add(describe(label, text, place, problem));
  }

  /** A problem as {@code file:line:column: at #/pointer: problem}. */
  static String describe(String label, String text, JsonPointer place, String problem) {
    try (JsonParser parser = Json.mapper().createParser(text)) {
      while (parser.nextToken() != null) {
        if (parser.streamReadContext().pathAsPointer().equals(place)) {
          TokenStreamLocation start = parser.currentTokenLocation();
          return label + ":" + start.getLineNr() + ":" + start.getColumnNr() + ": at #" + place
              + ": " + problem;
        }
      }
    }
    return label + ": at #" + place + ": " + problem;
  }
}
