package dev.tidings.internal.filter;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decimal arithmetic from left to right. */
record Arithmetic(Expression first, List<Step> steps) implements Expression {
  /** Bounded, or {@code 1e999999999 + 1} would fill the heap. */
  private static final MathContext DIGITS = new MathContext(100);

  record Step(char operator, Expression operand) {
    BigDecimal apply(BigDecimal left, BigDecimal right) {
      return switch (operator) {
        case '+' -> left.add(right, DIGITS);
        case '-' -> left.subtract(right, DIGITS);
        case '*' -> left.multiply(right, DIGITS);
        case '/' -> left.divide(right, DIGITS);
        default -> left.remainder(right, DIGITS);
      };
    }
  }

  @Override
  public @Nullable Object evaluate(Subject message) {
    if (!(first.evaluate(message) instanceof BigDecimal start)) {
      return null;
    }
    BigDecimal result = start;
    for (Step step : steps) {
      if (!(step.operand.evaluate(message) instanceof BigDecimal right)) {
        return null;
      }
      try {
        result = step.apply(result, right);
      } catch (ArithmeticException undefined) {
        return null;
      }
    }
    return result;
  }
}
