package dev.tidings.contracts;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The types of JSON Schema. {@link #NUMBER} includes the integers. */
public enum JsonType {
  NULL,
  BOOLEAN,
  INTEGER,
  NUMBER,
  STRING,
  ARRAY,
  OBJECT;

  /**
   * The narrowest type of a value, where 1.0 is an integer; null for a node that is not JSON, such
   * as NaN.
   */
  static @Nullable JsonType of(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL -> NULL;
      case BOOLEAN -> BOOLEAN;
      case STRING -> STRING;
      case ARRAY -> ARRAY;
      case OBJECT -> OBJECT;
      case NUMBER -> !Numbers.isNumber(value) ? null : Numbers.isInteger(value) ? INTEGER : NUMBER;
      default -> null;
    };
  }

  /**
   * The types that a {@code type} keyword admits, with {@link #INTEGER} wherever there is
   * {@link #NUMBER}.
   */
  static Set<JsonType> admittedBy(JsonNode keyword) {
    Set<JsonType> types = EnumSet.noneOf(JsonType.class);
    for (JsonNode name : keyword.isArray() ? keyword : List.of(keyword)) {
      types.add(valueOf(name.stringValue().toUpperCase(Locale.ROOT)));
    }
    if (types.contains(NUMBER)) {
      types.add(INTEGER);
    }
    return types;
  }

  /** The name as a schema spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
