package dev.tidings.internal.filter;

import static dev.tidings.contracts.JsonType.BOOLEAN;
import static dev.tidings.contracts.JsonType.NUMBER;
import static dev.tidings.contracts.JsonType.STRING;

import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.Version;
import dev.tidings.internal.filter.Expression.Constant;
import dev.tidings.internal.filter.Operand.Form;
import dev.tidings.internal.filter.Subject.Opaque;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the operands of a condition fit it and each other, and builds it. Null stands for
 * unknown.
 */
final class Conditions {
  private final Cursor text;

  Conditions(Cursor text) {
    this.text = text;
  }

  Expression truth(Operand operand) {
    require(operand, BOOLEAN, "expected a condition");
    return only(Boolean.class, operand);
  }

  Expression number(Operand operand, String user) {
    require(operand, NUMBER, user + " needs a number");
    return only(BigDecimal.class, operand);
  }

  Expression compare(Operand left, String operator, Operand right) {
    if (operator.equals("=") || operator.equals("<>")) {
      Expression equal = equal(left, right);
      return operator.equals("=") ? equal : Expression.not(equal);
    }
    Expression a = number(left, operator);
    // One mistake is enough for text on both sides.
    Expression b = left.types().contains(NUMBER) ? number(right, operator) : a;
    return switch (operator) {
      case "<" -> ordered(a, b, sign -> sign < 0);
      case "<=" -> ordered(a, b, sign -> sign <= 0);
      case ">" -> ordered(a, b, sign -> sign > 0);
      default -> ordered(a, b, sign -> sign >= 0);
    };
  }

  Expression between(Operand value, Operand low, Operand high) {
    Expression number = number(value, "BETWEEN");
    return value.types().contains(NUMBER)
        ? Expression.and(List.of(
            ordered(number, number(low, "BETWEEN"), sign -> sign >= 0),
            ordered(number, number(high, "BETWEEN"), sign -> sign <= 0)))
        : Expression.UNKNOWN;
  }

  Expression isNull(Operand operand) {
    Expression expression = operand.expression();
    return message -> expression.evaluate(message) == null;
  }

  private static Expression ordered(Expression a, Expression b, IntPredicate order) {
    return message ->
        (a.evaluate(message) instanceof BigDecimal x && b.evaluate(message) instanceof BigDecimal y)
            ? order.test(x.compareTo(y))
            : null;
  }

  private Expression equal(Operand left, Operand right) {
    if (right.form() == Form.QUOTED
        || (left.form() == Form.QUOTED && right.form() != Form.LITERAL)) {
      Operand quoted = right.form() == Form.QUOTED ? right : left;
      text.report(
          quoted.start(),
          "double quotes name a field, and text goes in single quotes; for the field, write $payload."
              + quoted.source());
    }
    Expression a = fitted(left, right);
    Expression b = fitted(right, left);
    requireComparable(left, right);
    return message -> {
      Object x = a.evaluate(message);
      Object y = b.evaluate(message);
      return (x == null || y == null || (x == Opaque.VALUE && y == Opaque.VALUE))
          ? null
          : same(x, y);
    };
  }

  Expression in(Operand operand, List<Operand> items) {
    Set<Object> others = new HashSet<>();
    // Sorted, because 1.0 and 1.00 compare as equal but are not equal objects.
    Set<BigDecimal> numbers = new TreeSet<>();
    for (Operand item : items) {
      if (fitted(item, operand) instanceof Constant constant) {
        if (constant.value() instanceof BigDecimal number) {
          numbers.add(number);
        } else {
          others.add(constant.value());
        }
      }
      requireComparable(operand, item);
    }
    Expression expression = operand.expression();
    return message -> {
      Object value = expression.evaluate(message);
      if (value == null) {
        return null;
      }
      return value instanceof BigDecimal number ? numbers.contains(number) : others.contains(value);
    };
  }

  Expression like(Operand operand, Operand pattern, @Nullable Operand escape) {
    boolean isText = require(operand, STRING, "LIKE needs text");
    Like like;
    try {
      like = new Like((String) pattern.value(), escape == null ? null : (String) escape.value());
    } catch (IllegalArgumentException e) {
      text.report(pattern.start(), String.valueOf(e.getMessage()));
      return Expression.UNKNOWN;
    }
    List<Object> values = operand.values();
    if (isText
        && values != null
        && values.stream().noneMatch(value -> value instanceof String s && like.matches(s))) {
      reportUnlisted(pattern, operand, values);
    }
    Expression expression = operand.expression();
    return message ->
        expression.evaluate(message) instanceof String value ? like.matches(value) : null;
  }

  /**
   * Checks that a literal is a value that the other side can have, and writes it the way that side
   * does.
   */
  private Expression fitted(Operand operand, Operand other) {
    if (operand.form() != Form.LITERAL || !comparable(operand, other)) {
      return operand.expression();
    }
    Object value = operand.value();
    List<Object> values = other.values();
    if (values != null && values.stream().noneMatch(listed -> same(listed, value))) {
      reportUnlisted(operand, other, values);
    }
    if (other.form() == Form.VERSION) {
      try {
        return new Constant(Version.parse((String) value).toString());
      } catch (IllegalArgumentException e) {
        text.report(
            operand.start(),
            operand.source() + " is not a version such as '1.2'; for a major, use LIKE '1.%'");
      }
    }
    return operand.expression();
  }

  private void reportUnlisted(Operand literal, Operand field, Collection<Object> values) {
    List<String> choices = values.stream().map(Object::toString).toList();
    text.report(
        literal.start(),
        literal.source() + " matches no value of " + field.source()
            + Names.suggest(literal.value().toString(), choices));
  }

  private void requireComparable(Operand left, Operand right) {
    if (left.form() != Form.BROKEN && right.form() != Form.BROKEN && !comparable(left, right)) {
      text.report(
          right.start(), "cannot compare these: " + left.describe() + ", and " + right.describe());
    }
  }

  private static boolean comparable(Operand left, Operand right) {
    return Stream.of(STRING, NUMBER, BOOLEAN)
        .anyMatch(type -> left.types().contains(type) && right.types().contains(type));
  }

  private boolean require(Operand operand, JsonType type, String need) {
    boolean fits = operand.types().contains(type);
    if (!fits) {
      text.report(operand.start(), need + ", but " + operand.describe());
    }
    return fits;
  }

  /** Makes a value of any other type unknown. */
  private static Expression only(Class<?> type, Operand operand) {
    Expression expression = operand.expression();
    return message -> {
      Object value = expression.evaluate(message);
      return type.isInstance(value) ? value : null;
    };
  }

  private static boolean same(Object a, Object b) {
    return (a instanceof BigDecimal x && b instanceof BigDecimal y)
        ? x.compareTo(y) == 0
        : a.equals(b);
  }
}
