package dev.tidings.contracts;

import java.util.List;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A field in which each version pins its own number, and which a reader must not hold against other
 * versions.
 */
final class VersionField {
  private final JsonPointer pointer;
  private final List<JsonNode> pinned;

  VersionField(String dottedPath, Shape root) {
    JsonPointer place = JsonPointer.empty();
    Shape shape = root;
    for (String name : dottedPath.split("\\.", -1)) {
      place = place.appendProperty(name);
      shape = shape.property(name).orElse(Shape.any());
    }
    this.pointer = place;
    this.pinned = shape.values().orElse(List.of());
  }

  /** How a message fails a schema, given that its version is one that the schema allows. */
  List<Validation.Failure> failures(SchemaNode schema, JsonNode message) {
    JsonNode version = message.at(pointer);
    if (!version.isString() && !version.isNumber()) {
      return Validation.failures(schema, message);
    }
    if (pinned.isEmpty()) {
      return Validation.failures(schema, message).stream()
          .filter(failure ->
              !failure.pointer().equals(pointer) || failure.violation().rule().equals("type"))
          .toList();
    }
    boolean isOther =
        !pinned.contains(version) && version.getNodeType() == pinned.get(0).getNodeType();
    return Validation.failures(schema, isOther ? repinned(message, pointer) : message);
  }

  /** Copies only the objects on the way to the field. */
  private JsonNode repinned(JsonNode node, JsonPointer rest) {
    if (rest.matches()) {
      return pinned.get(0);
    }
    String name = rest.getMatchingProperty();
    return node instanceof ObjectNode object
        ? object.objectNode().setAll(object).set(name, repinned(object.get(name), rest.tail()))
        : node;
  }
}
