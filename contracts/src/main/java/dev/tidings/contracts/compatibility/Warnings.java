package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Formats;
import dev.tidings.contracts.SchemaNode;
import dev.tidings.contracts.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds keywords that check nothing although their author expects them to. */
final class Warnings {
  private static final List<String> DIRECT =
      words("allOf anyOf oneOf not if then else additionalProperties unevaluatedProperties"
          + " propertyNames items prefixItems additionalItems unevaluatedItems contains");
  private static final List<String> NAMED =
      words("properties patternProperties dependencies dependentSchemas");
  private static final List<String> DEFINITIONS = words("$defs definitions");
  private static final List<String> ASSERTIONS = concat(
      DIRECT,
      NAMED,
      words("type enum const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"
          + " minLength maxLength pattern format minItems maxItems uniqueItems minContains"
          + " maxContains required dependentRequired minProperties maxProperties $ref"
          + " $dynamicRef $recursiveRef"));
  private static final List<String> KNOWN = concat(
      ASSERTIONS,
      DEFINITIONS,
      words("$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment title"
          + " description default examples deprecated readOnly writeOnly contentEncoding"
          + " contentMediaType contentSchema"));

  /** Words of other tools that are common in schemas, and close to a keyword by chance. */
  private static final List<String> FOREIGN = words("example comment name note notes unit units");

  private Warnings() {}

  static List<Warning> of(SchemaNode root) {
    List<Warning> warnings = new ArrayList<>();
    for (SchemaNode schema : subschemas(root)) {
      for (String keyword : schema.json().propertyNames()) {
        problem(schema, keyword)
            .ifPresent(text -> warnings.add(new Warning(schema.location(), text)));
      }
    }
    return List.copyOf(warnings);
  }

  private static Optional<String> problem(SchemaNode schema, String keyword) {
    JsonNode value = schema.json().get(keyword);
    if (keyword.equals("nullable") && value.booleanValue(false)) {
      return Optional.of(
          "'nullable' is not a JSON Schema keyword and allows no null; add \"null\" to 'type'");
    }
    if (!KNOWN.contains(keyword)) {
      return keyword.startsWith("x-") || FOREIGN.contains(keyword)
          ? Optional.empty()
          : Spelling.nearest(keyword, KNOWN)
              .map(near -> "'" + keyword + "' is not a keyword and is ignored; did you mean '"
                  + near + "'?");
    }
    if (!Keywords.isDefined(schema.draft(), keyword)) {
      return Optional.of(
          "'" + keyword + "' is not a keyword of " + schema.draft() + " and is ignored");
    }
    if (ASSERTIONS.contains(keyword) && !schema.has(keyword)) {
      return Optional.of(
          schema.draft() + " ignores '" + keyword + "' beside '$ref'; put both in an 'allOf'");
    }
    String format = value.stringValue("");
    if (keyword.equals("format") && Formats.check(schema.draft(), format).isEmpty()) {
      return Spelling.nearest(format, FormatRules.names())
          .map(near -> "the format '" + format + "' is not checked; did you mean '" + near + "'?");
    }
    return Optional.empty();
  }

  /** The root and all that it holds or refers to. */
  static List<SchemaNode> subschemas(SchemaNode root) {
    List<SchemaNode> found = new ArrayList<>(List.of(root));
    Set<SchemaNode> seen = new HashSet<>(found);
    for (int i = 0; i < found.size(); i++) {
      SchemaNode schema = found.get(i);
      List<SchemaNode> next = new ArrayList<>(Keywords.references(schema));
      for (String keyword : schema.json().propertyNames()) {
        if (DIRECT.contains(keyword) || NAMED.contains(keyword) || DEFINITIONS.contains(keyword)) {
          next.addAll(schema.subschemas(keyword));
        }
      }
      next.stream().filter(seen::add).forEach(found::add);
    }
    return found;
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }

  private static List<String> concat(List<String> first, List<String> second, List<String> third) {
    return Stream.of(first, second, third).flatMap(List::stream).toList();
  }
}
