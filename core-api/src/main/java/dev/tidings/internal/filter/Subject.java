package dev.tidings.internal.filter;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NumericNode;

/** The message being filtered, and the expressions that read it. */
record Subject(@Nullable JsonNode payload, Filter.Metadata metadata) {
  /** Stands for an object or an array: present, but with nothing to compare. */
  enum Opaque {
    VALUE
  }

  /** A key of an object, and the place in an array that it also names, or -1. */
  record Step(String key, int index) {
    Step(String key) {
      this(key, key.matches("[0-9]{1,9}") ? Integer.parseInt(key) : -1);
    }
  }

  static Expression field(List<Step> path) {
    Step[] steps = path.toArray(Step[]::new);
    return message -> {
      JsonNode node = message.payload;
      for (int i = 0; i < steps.length && node != null; i++) {
        node = node.isArray() ? node.get(steps[i].index) : node.get(steps[i].key);
      }
      return node == null ? null : valueOf(node);
    };
  }

  static Expression metadata(Function<Filter.Metadata, @Nullable String> attribute) {
    return message -> attribute.apply(message.metadata);
  }

  static @Nullable Object valueOf(JsonNode node) {
    return switch (node.getNodeType()) {
      case NULL, MISSING -> null;
      case STRING -> node.stringValue();
      case BOOLEAN -> node.booleanValue();
      case NUMBER -> ((NumericNode) node).isNaN() ? Opaque.VALUE : node.decimalValue();
      default -> Opaque.VALUE;
    };
  }
}
