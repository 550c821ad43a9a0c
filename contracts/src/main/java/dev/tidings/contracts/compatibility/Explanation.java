package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import dev.tidings.contracts.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Follows a witness down to the keyword of the reader that refuses it, and sets that against what
 * the writer says at the same place.
 */
final class Explanation {
  private static final int EXCERPT = 120;

  private final Translator translator;
  private final String writer;
  private final String reader;

  /** Where a message is refused, what differs there, and how to avoid it. */
  record Cause(String path, String reason, String remedy) {}

  /** A part of the witness, and what the writer says of it. */
  private record Place(String path, JsonNode value, Outline written, String condition) {
    Place under(String newCondition) {
      return new Place(path, value, written, newCondition);
    }
  }

  /** The writer and the reader are given as they are to be called in the text. */
  Explanation(Translator translator, String writer, String reader) {
    this.translator = translator;
    this.writer = writer;
    this.reader = reader;
  }

  Cause of(JsonNode witness, SchemaNode writerRoot, SchemaNode readerRoot) {
    return blame(readerRoot, new Place("$", witness, Outline.of(writerRoot), ""));
  }

  private Cause blame(SchemaNode schema, Place place) {
    for (String keyword : schema.json().propertyNames()) {
      if (!Evaluation.holds(translator.logic, translator.keyword(schema, keyword), place.value)) {
        return blame(schema, keyword, place);
      }
    }
    return cause(
        place,
        place.path,
        writer + " may send a value here, and the schema for it is false in " + reader,
        "allow it in both versions");
  }

  private Cause blame(SchemaNode schema, String keyword, Place place) {
    JsonNode value = place.value;
    switch (keyword) {
      case "$ref", "$dynamicRef", "$recursiveRef" -> {
        for (SchemaNode target : Keywords.references(schema)) {
          if (!target.accepts(value)) {
            return blame(target, place);
          }
        }
      }
      case "allOf", "then", "else" -> {
        for (SchemaNode part : schema.subschemas(keyword)) {
          if (!part.accepts(value)) {
            String condition = "when " + excerpt(schema.json().path("if"))
                + (keyword.equals("then") ? " holds" : " fails");
            return blame(part, keyword.equals("allOf") ? place : place.under(condition));
          }
        }
      }
      case "anyOf", "oneOf" -> {
        return branches(schema, keyword, place);
      }
      case "required" -> {
        return missing(schema.json().get(keyword), place);
      }
      case "dependencies", "dependentRequired", "dependentSchemas" -> {
        for (Map.Entry<String, JsonNode> rule : schema.json().get(keyword).properties()) {
          Place triggered = place.under("when '" + rule.getKey() + "' is present");
          if (!value.has(rule.getKey())) {
            continue;
          }
          if (rule.getValue().isArray()) {
            if (rule.getValue().valueStream().anyMatch(name -> !value.has(name.stringValue()))) {
              return missing(rule.getValue(), triggered);
            }
          } else if (!schema.child(keyword, rule.getKey()).accepts(value)) {
            return blame(schema.child(keyword, rule.getKey()), triggered);
          }
        }
      }
      case "properties", "patternProperties", "additionalProperties" -> {
        for (String name : value.propertyNames()) {
          for (SchemaNode part :
              translator.applicators.property(name).subschemas().apply(schema)) {
            if (!part.accepts(value.get(name))) {
              return schema.declaring(name).isEmpty()
                  ? other(part, "additionalProperties", name, place)
                  : blame(part, member(place, name));
            }
          }
        }
      }
      case "unevaluatedProperties" -> {
        Evaluation evaluation = new Evaluation(translator.logic, value);
        for (String name : value.propertyNames()) {
          Member member = translator.applicators.property(name);
          if (!evaluation.meets(translator.applicators.evaluates(schema, member))
              && !schema.child(keyword).accepts(value.get(name))) {
            return other(schema.child(keyword), keyword, name, place);
          }
        }
      }
      case "prefixItems", "items", "additionalItems" -> {
        for (int i = 0; i < value.size(); i++) {
          for (SchemaNode part : Keywords.item(schema, i)) {
            if (!part.accepts(value.get(i))) {
              return blame(part, member(place, i));
            }
          }
        }
      }
      default -> {}
    }
    return differs(schema, keyword, place);
  }

  /** Blames the subschema for the properties that the reader does not declare. */
  private Cause other(SchemaNode schema, String keyword, String name, Place parent) {
    Place place = member(parent, name);
    if (!schema.json().isBoolean()) {
      return blame(schema, place);
    }
    return cause(
        place,
        place.path,
        "%s may send '%s', which %s does not declare, and its %s is false"
            .formatted(writer, name, reader, keyword),
        "send only what both versions declare (an object without " + keyword + " can gain fields)");
  }

  private Place member(Place parent, Object step) {
    Outline written = parent.written.member(parent.value, step, translator.applicators);
    return step instanceof Integer index
        ? new Place(
            parent.path + "[" + index + "]", parent.value.get(index), written, parent.condition)
        : new Place(
            Violation.pathOf(parent.path, step.toString()),
            parent.value.get(step.toString()),
            written,
            parent.condition);
  }

  private Cause branches(SchemaNode schema, String keyword, Place place) {
    List<SchemaNode> branches = schema.subschemas(keyword);
    long matches =
        branches.stream().filter(branch -> branch.accepts(place.value)).count();
    if (matches > 1) {
      return cause(
          place,
          place.path,
          "%s may send %s, which matches %d branches of oneOf in %s"
              .formatted(writer, excerpt(place.value), matches, reader),
          "use anyOf, or give each branch a required property with a const of its own");
    }
    List<SchemaNode> meant =
        branches.stream().filter(branch -> isMeant(branch, place.value)).toList();
    if (meant.size() == 1) {
      return blame(meant.get(0), place);
    }
    return cause(
        place,
        place.path,
        "%s may send %s, which matches no branch of %s in %s"
            .formatted(writer, excerpt(place.value), keyword, reader),
        "keep the same variants in both versions, and carry a new one in a new optional field");
  }

  /** Whether a branch is for this value, going by its type and by its constant properties. */
  private boolean isMeant(SchemaNode branch, JsonNode value) {
    if (translator.domain(branch).get(Kind.of(value)).equals(Logic.FALSE)) {
      return false;
    }
    Outline outline = Outline.of(branch);
    for (Map.Entry<String, JsonNode> property : value.properties()) {
      Outline declared = outline.property(property.getKey());
      boolean isTag = !declared.values("const").isEmpty()
          || declared.values("enum").stream().anyMatch(values -> values.size() == 1);
      if (isTag && declared.schemas().stream().noneMatch(tag -> tag.accepts(property.getValue()))) {
        return false;
      }
    }
    return true;
  }

  private Cause missing(JsonNode names, Place place) {
    String name = names
        .valueStream()
        .map(JsonNode::stringValue)
        .filter(each -> !place.value.has(each))
        .findFirst()
        .orElseThrow();
    String inWriter = place.written.names().contains(name) ? "optional" : "not declared";
    return cause(
        place,
        Violation.pathOf(place.path, name),
        "'%s' is required in %s and %s in %s".formatted(name, reader, inWriter, writer),
        "let '" + name + "' be required in both versions or in neither");
  }

  private Cause differs(SchemaNode schema, String keyword, Place place) {
    List<SchemaNode> written = place.written.matching(place.value);
    List<String> stated = new ArrayList<>();
    Outline.values(written, keyword).forEach(value -> stated.add(excerpt(value)));
    String here = excerpt(schema.json().get(keyword));
    String reason;
    if (keyword.equals("enum") || keyword.equals("const")) {
      reason = "%s is allowed in %s but not in %s, whose %s is %s"
          .formatted(excerpt(place.value), writer, reader, keyword, here);
    } else if (place.written.values(keyword).contains(schema.json().get(keyword))
        || keyword.equals("not")) {
      reason = "%s may send %s, which %s refuses by %s: %s"
          .formatted(writer, excerpt(place.value), reader, keyword, here);
    } else {
      String there = stated.isEmpty() ? "not set" : String.join(" as well as ", stated);
      reason = "%s is %s in %s and %s in %s".formatted(keyword, here, reader, there, writer);
    }
    return cause(
        place,
        place.path,
        reason,
        "keep " + keyword + " as it was (a new optional field may have other rules)");
  }

  private static Cause cause(Place place, String path, String reason, String remedy) {
    return new Cause(
        path, place.condition.isEmpty() ? reason : place.condition + ", " + reason, remedy);
  }

  private static String excerpt(JsonNode value) {
    return excerpt(value, EXCERPT);
  }

  static String excerpt(Object value, int length) {
    String text = value.toString();
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + "...";
  }
}
