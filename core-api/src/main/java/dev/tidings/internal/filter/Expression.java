package dev.tidings.internal.filter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled part of a filter. Conditions follow SQL's three-valued logic, with null for unknown.
 */
@FunctionalInterface
interface Expression {
  Expression UNKNOWN = message -> null;

  /**
   * Returns a {@code String}, a {@code Boolean}, a {@code BigDecimal}, {@link Subject.Opaque#VALUE}
   * or null.
   */
  @Nullable
  Object evaluate(Subject message);

  record Constant(Object value) implements Expression {
    @Override
    public Object evaluate(Subject message) {
      return value;
    }
  }

  static Expression not(Expression condition) {
    return message -> condition.evaluate(message) instanceof Boolean value ? !value : null;
  }

  static Expression and(List<Expression> conditions) {
    return junction(conditions, false);
  }

  static Expression or(List<Expression> conditions) {
    return junction(conditions, true);
  }

  /** One decisive condition settles the result. Without one, any unknown makes it unknown. */
  private static Expression junction(List<Expression> conditions, boolean decisive) {
    Expression[] all = conditions.toArray(Expression[]::new);
    return message -> {
      boolean unknown = false;
      for (Expression condition : all) {
        if (!(condition.evaluate(message) instanceof Boolean value)) {
          unknown = true;
        } else if (value == decisive) {
          return decisive;
        }
      }
      return unknown ? null : !decisive;
    };
  }
}
