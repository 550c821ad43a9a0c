package dev.tidings.contracts;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Decides by which draft a file is read. */
final class Dialects {
  static final String FILE = "meta-schemas.json";

  private static final List<String> VALIDATION_VOCABULARY = List.of(
      "type",
      "const",
      "enum",
      "multipleOf",
      "maximum",
      "exclusiveMaximum",
      "minimum",
      "exclusiveMinimum",
      "maxLength",
      "minLength",
      "pattern",
      "maxItems",
      "minItems",
      "uniqueItems",
      "maxContains",
      "minContains",
      "maxProperties",
      "minProperties",
      "required",
      "dependentRequired");

  private Dialects() {}

  /** Parses and indexes a file. */
  static Document open(Source source, String path, String text) {
    JsonNode json = source.parse(path, text);
    String uri = json.path("$schema").stringValue("");
    Optional<Draft> official = uri.isEmpty() || uri.matches("https?://json-schema\\.org/schema#?")
        ? Optional.of(Draft.DRAFT_2020_12)
        : Draft.ofUri(uri);
    if (official.isPresent()) {
      return new Document(path, source.label(path), text, json, official.get(), Map.of());
    }
    Draft mapped = mappings(source).get(withoutHash(uri));
    if (mapped != null) {
      return new Document(
          path,
          source.label(path),
          text,
          json,
          mapped,
          Map.of(FILE, source.read(FILE).orElseThrow()));
    }
    return withOwnMetaSchema(source, path, text, json)
        .orElseThrow(() -> new ContractException(Document.describe(
            source.label(path),
            text,
            JsonPointer.compile("/$schema"),
            "unknown $schema " + Excerpt.quoted(uri)
                + ": use one of drafts 4 to 2020-12, or map it to one in " + source.label(FILE)
                + ", as {" + Excerpt.of(json.get("$schema")) + ": \"draft-07\"}")));
  }

  /** The draft for each vendor's meta-schema. */
  static Map<String, Draft> mappings(Source source) {
    JsonNode json = source.parse(FILE, source.read(FILE).orElse("{}"));
    if (!json.isObject()) {
      throw new ContractException(
          source.label(FILE) + ": must be an object from meta-schema URIs to drafts");
    }
    Map<String, Draft> drafts = new HashMap<>();
    json.forEachEntry((uri, name) -> drafts.put(
        withoutHash(uri),
        Draft.named(name.stringValue(""))
            .orElseThrow(() -> new ContractException(
                source.label(FILE) + ": " + Excerpt.of(name) + ", given for " + Excerpt.quoted(uri)
                    + ", is not one of " + Arrays.toString(Draft.values())))));
    return drafts;
  }

  /**
   * A meta-schema that is itself among the files gives its own draft, and may leave out the
   * validation keywords.
   */
  private static Optional<Document> withOwnMetaSchema(
      Source source, String path, String text, JsonNode json) {
    String uri = withoutHash(json.get("$schema").stringValue());
    for (String candidate : source.schemaPaths()) {
      String metaText;
      JsonNode meta;
      try {
        metaText = source.read(candidate).orElse("");
        meta = source.parse(candidate, metaText);
      } catch (ContractException e) {
        continue; // A broken file is reported when it is used.
      }
      Optional<Draft> draft = Draft.ofUri(meta.path("$schema").stringValue(""));
      if (draft.isPresent()
          && withoutHash(meta.path(draft.get().idKeyword()).stringValue("")).equals(uri)) {
        Document document = new Document(
            path, source.label(path), text, json, draft.get(), Map.of(candidate, metaText));
        if (meta.has("$vocabulary")
            && meta.get("$vocabulary").propertyNames().stream()
                .noneMatch(name -> name.endsWith("/vocab/validation"))) {
          for (SchemaNode schema : document.schemas()) {
            if (schema.json() instanceof ObjectNode object) {
              object.remove(VALIDATION_VOCABULARY);
            }
          }
        }
        return Optional.of(document);
      }
    }
    return Optional.empty();
  }

  private static String withoutHash(String uri) {
    return uri.endsWith("#") ? uri.substring(0, uri.length() - 1) : uri;
  }
}
