package dev.tidings.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Loads schema files on demand: parses each once, checks it, and resolves its references among the
 * others.
 */
final class Library {
  private static final List<String> REFERENCES = List.of("$ref", "$dynamicRef", "$recursiveRef");

  private final Source source;
  private final boolean official;
  private final Map<String, Document> documents = new HashMap<>();
  private final Set<SchemaNode> checked = new HashSet<>();
  private final Set<SchemaNode> linked = new HashSet<>();
  private final Set<SchemaNode> loopFree = new HashSet<>();
  private final Map<String, Document> loaded = new ConcurrentHashMap<>();
  private @Nullable Map<URI, List<SchemaNode>> byId;

  /** With {@code official}, the files are the meta-schemas themselves, which need no check. */
  Library(Source source, boolean official) {
    this.source = source;
    this.official = official;
  }

  /** A file, ready to validate with, as is all that it refers to. */
  Document load(String path) {
    Document known = loaded.get(path);
    return known != null ? known : loadNow(path);
  }

  private synchronized Document loadNow(String path) {
    Document document =
        open(path).orElseThrow(() -> new ContractException(source.label(path) + ": no such file"));
    Set<Document> reached = reach(document);
    failOnProblems(reached);
    List<SchemaNode> schemas =
        reached.stream().flatMap(each -> each.schemas().stream()).toList();
    try {
      schemas.forEach(schema -> findLoop(schema, new LinkedHashSet<>()));
    } catch (StackOverflowError e) {
      document.report(JsonPointer.empty(), "its chain of references is too long");
    }
    failOnProblems(reached);
    if (!official) {
      schemas.forEach(SchemaNode::validator);
    }
    markOverrides(schemas);
    loaded.put(path, document);
    return document;
  }

  /** Finds the dynamic references whose target is in doubt, in the meta-schemas too. */
  private static void markOverrides(List<SchemaNode> schemas) {
    List<SchemaNode> all = new ArrayList<>(schemas);
    Set<Document> files =
        schemas.stream().map(SchemaNode::document).collect(Collectors.toCollection(HashSet::new));
    for (int i = 0; i < all.size(); i++) {
      for (SchemaNode target : all.get(i).targets().values()) {
        if (files.add(target.document())) {
          all.addAll(target.document().schemas());
        }
      }
    }
    Set<Resource> anchored = all.stream()
        .map(SchemaNode::resource)
        .filter(resource -> !resource.dynamicAnchors().isEmpty())
        .collect(Collectors.toSet());
    all.forEach(schema -> schema.mayFollow(anchored));
  }

  /** The text of a loaded file and of those that it needs, by path. */
  synchronized Map<String, String> files(Document document) {
    Map<String, String> files = new LinkedHashMap<>();
    for (Document each : reach(document)) {
      files.put(each.path(), each.text());
      files.putAll(each.dialectFiles());
    }
    return Collections.unmodifiableMap(files);
  }

  private static void failOnProblems(Set<Document> reached) {
    List<String> problems =
        reached.stream().flatMap(each -> each.problems().stream()).toList();
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
  }

  private Optional<Document> open(String path) {
    return Optional.ofNullable(documents.computeIfAbsent(
        path,
        unused ->
            source.read(path).map(text -> Dialects.open(source, path, text)).orElse(null)));
  }

  /** Links a file and those that it leads to, and returns them, less the official meta-schemas. */
  private Set<Document> reach(Document start) {
    Set<Document> reached = new LinkedHashSet<>(List.of(start));
    Set<SchemaNode> seen = new HashSet<>();
    // Linking one file can uncover more subschemas in another, so go round until nothing is new.
    for (int before = -1; before < seen.size(); ) {
      before = seen.size();
      for (Document document : List.copyOf(reached)) {
        if (!official && checked.add(document.root())) {
          MetaSchemas.check(document.root());
        }
        for (int i = 0; i < document.schemas().size(); i++) {
          SchemaNode schema = document.schemas().get(i);
          if (seen.add(schema)) {
            link(schema);
            schema.targets().values().stream()
                .map(SchemaNode::document)
                .filter(target -> target.equals(documents.get(target.path())))
                .forEach(reached::add);
          }
        }
      }
    }
    return reached;
  }

  private void link(SchemaNode schema) {
    if (!linked.add(schema)) {
      return;
    }
    for (String keyword : REFERENCES) {
      JsonNode reference = schema.keyword(keyword);
      if (!reference.isMissingNode()) {
        try {
          if (!reference.isString()) {
            throw new IllegalArgumentException("a reference is a string");
          }
          schema.targets().put(keyword, resolve(schema, reference.stringValue()));
        } catch (IllegalArgumentException | ContractException e) {
          schema
              .document()
              .report(
                  schema.pointer().appendProperty(keyword),
                  "cannot resolve " + keyword + " " + Excerpt.of(reference, 200) + ": "
                      + e.getMessage());
        }
      }
    }
    if (schema.keyword("pattern").isString()) {
      checkPattern(schema, "pattern", schema.keyword("pattern").stringValue());
    }
    schema
        .keyword("patternProperties")
        .propertyNames()
        .forEach(name -> checkPattern(schema, "patternProperties", name));
  }

  private static void checkPattern(SchemaNode schema, String keyword, String pattern) {
    try {
      Pattern.compile(RegexWriter.forJdk(pattern));
    } catch (PatternSyntaxException e) {
      schema
          .document()
          .report(
              schema.pointer().appendProperty(keyword),
              Excerpt.quoted(pattern) + " is not a regular expression: " + e.getDescription());
    }
  }

  private SchemaNode resolve(SchemaNode from, String reference) {
    int hash = reference.indexOf('#');
    String address = hash < 0 ? reference : reference.substring(0, hash);
    String fragment =
        hash < 0 ? "" : URLDecoder.decode(reference.substring(hash + 1).replace("+", "%2B"), UTF_8);
    SchemaNode root = address.isEmpty()
        ? from.document().node(from.resource().root(), from.resource()).orElseThrow()
        : resourceAt(from, address);
    if (fragment.isEmpty()) {
      return root;
    }
    if (!fragment.startsWith("/")) {
      Map<String, SchemaNode> anchors = root.resource().anchors();
      return Optional.ofNullable(anchors.get(fragment))
          .orElseThrow(() -> new IllegalArgumentException(
              "no such anchor" + Spelling.hint(fragment, anchors.keySet())));
    }
    JsonPointer pointer = JsonPointer.compile(fragment);
    JsonNode value = root.json().at(pointer);
    if (!value.isObject() && !value.isBoolean()) {
      throw new IllegalArgumentException("no schema is there"
          + (value.isMissingNode()
              ? Spelling.hint(
                  pointer.last().getMatchingProperty(),
                  root.json().at(pointer.head()).propertyNames())
              : ""));
    }
    JsonPointer place = root.pointer().append(pointer);
    SchemaNode target = root.document().index(place, root.resource());
    // The draft's meta-schema does not look into keywords that it does not know.
    if (!official && value.isObject() && checked.add(target)) {
      MetaSchemas.check(target);
    }
    return target;
  }

  /**
   * Looks in the same file, among the official meta-schemas, by {@code $id}, and by the path from
   * this file.
   */
  private SchemaNode resourceAt(SchemaNode from, String address) {
    URI uri = from.resource().resolve(address);
    SchemaNode local = from.document().byUri().get(uri);
    if (local != null) {
      return local;
    }
    Optional<String> metaSchema = MetaSchemas.pathOf(uri);
    if (metaSchema.isPresent()) {
      return (official
              ? open(metaSchema.get()).orElseThrow()
              : MetaSchemas.library().load(metaSchema.get()))
          .root();
    }
    URI file = Document.uriOf(from.document().path())
        .resolve(address.replace(" ", "%20"))
        .normalize();
    boolean relative =
        Document.SCHEME.equals(file.getScheme()) && file.getAuthority() == null && !file.isOpaque();
    String path = relative ? file.getPath().substring(1) : "";
    Optional<Document> byPath = Source.isInside(path) ? open(path) : Optional.empty();
    if (byPath.isPresent() && byPath.get().byUri().containsKey(uri)) {
      return byPath.get().root();
    }
    List<SchemaNode> owners = byId().getOrDefault(uri, List.of());
    if (owners.stream().map(SchemaNode::json).distinct().count() > 1) {
      throw new IllegalArgumentException(
          "several files have this $id, so refer to one by its path: "
              + owners.stream()
                  .map(owner -> source.label(owner.document().path()))
                  .collect(Collectors.joining(", ")));
    }
    return owners.stream()
        .findFirst()
        .or(() -> byPath.map(Document::root))
        .orElseThrow(() -> new IllegalArgumentException(
            !relative
                ? "no readable contract file has this $id, and schemas are never fetched"
                    + Spelling.hint(
                        uri.toString(),
                        byId().keySet().stream().map(URI::toString).sorted().toList())
                : Source.isInside(path)
                    ? "there is no file " + source.label(path)
                        + Spelling.hint(path, source.schemaPaths())
                    : "it points outside the contracts"));
  }

  private Map<URI, List<SchemaNode>> byId() {
    if (byId == null) {
      Map<URI, List<SchemaNode>> index = new HashMap<>();
      for (String path : source.schemaPaths()) {
        try {
          open(path)
              .ifPresent(document -> document
                  .byUri()
                  .forEach((uri, node) ->
                      index.computeIfAbsent(uri, unused -> new ArrayList<>()).add(node)));
        } catch (ContractException e) {
          // A broken file must not stop the contracts that have no need of it.
        }
      }
      byId = index;
    }
    return byId;
  }

  private void findLoop(SchemaNode schema, Set<SchemaNode> trail) {
    if (loopFree.contains(schema)) {
      return;
    }
    if (!trail.add(schema)) {
      String loop = trail.stream()
          .dropWhile(step -> !step.equals(schema))
          .map(SchemaNode::location)
          .collect(Collectors.joining(" -> "));
      schema
          .document()
          .report(
              schema.pointer(),
              "a $ref loop never reaches a property or an item: " + loop + " -> " + schema);
      return;
    }
    schema.inPlace().forEach(next -> findLoop(next, trail));
    trail.remove(schema);
    loopFree.add(schema);
  }
}
