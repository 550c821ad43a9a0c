package dev.tidings.internal.filter;

import dev.tidings.contracts.JsonType;
import dev.tidings.internal.filter.Expression.Constant;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A part of a filter, with what is known of it before any message arrives.
 *
 * @param start where it starts in the filter
 * @param source how it was written
 * @param types what it may be, with integers as {@code NUMBER} and null left out
 * @param values the only values that it may have, if the schema lists them
 */
record Operand(
    int start,
    String source,
    Form form,
    Expression expression,
    Set<JsonType> types,
    @Nullable List<Object> values) {

  enum Form {
    LITERAL,
    /** A name in double quotes that the schema does not declare, which is often meant as text. */
    QUOTED,
    VERSION,
    /** A mistake has been reported in it, so nothing more is said of it. */
    BROKEN,
    OTHER
  }

  static Operand of(int start, String source, JsonType type, Expression expression) {
    return new Operand(start, source, Form.OTHER, expression, Set.of(type), null);
  }

  static Operand literal(int start, String source, Object value) {
    JsonType type = value instanceof String
        ? JsonType.STRING
        : value instanceof BigDecimal ? JsonType.NUMBER : JsonType.BOOLEAN;
    return new Operand(start, source, Form.LITERAL, new Constant(value), Set.of(type), null);
  }

  static Operand broken(int start) {
    return new Operand(
        start, "", Form.BROKEN, Expression.UNKNOWN, EnumSet.allOf(JsonType.class), null);
  }

  Operand as(Form other) {
    return new Operand(start, source, other, expression, types, values);
  }

  /** Returns the value of a literal. */
  Object value() {
    return ((Constant) expression).value();
  }

  /** Says what it is, such as {@code total is a number}. */
  String describe() {
    String names = types.stream().sorted().map(Operand::nameOf).collect(Collectors.joining(" or "));
    return source + " is " + (names.isEmpty() ? "always null" : names);
  }

  private static String nameOf(JsonType type) {
    return switch (type) {
      case STRING -> "text";
      case ARRAY, OBJECT -> "an " + type;
      default -> "a " + type;
    };
  }
}
