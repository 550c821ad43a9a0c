package dev.tidings.contracts;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import tools.jackson.databind.JsonNode;

/**
 * Exact arithmetic on JSON numbers, in time that depends on their digits and never on their
 * exponents.
 */
final class Numbers {
  private Numbers() {}

  static boolean isNumber(JsonNode value) {
    return (value.isDouble() || value.isFloat())
        ? Double.isFinite(value.doubleValue())
        : value.isNumber();
  }

  /** The number that the node's JSON text stands for. */
  static BigDecimal decimal(JsonNode number) {
    return number.isFloat()
        ? new BigDecimal(Float.toString(number.floatValue()))
        : number.decimalValue();
  }

  static boolean isInteger(JsonNode number) {
    if (number.isIntegralNumber()) {
      return true;
    }
    return number.isBigDecimal()
        ? isMultiple(number.decimalValue(), BigDecimal.ONE)
        : number.doubleValue() % 1 == 0;
  }

  static boolean isMultiple(BigDecimal value, BigDecimal divisor) {
    if (value.signum() == 0) {
      return true;
    }
    BigInteger digits = value.unscaledValue();
    BigInteger unit = divisor.unscaledValue();
    long shift = (long) divisor.scale() - value.scale();
    if (shift >= 0) {
      // Further tens cannot help once there are more of them than the unit has factors.
      digits = digits.multiply(BigInteger.TEN.pow((int) Math.min(shift, unit.bitLength())));
    } else if (-shift >= value.precision()) {
      return false;
    } else {
      unit = unit.multiply(BigInteger.TEN.pow((int) -shift));
    }
    return digits.remainder(unit).signum() == 0;
  }

  /**
   * Orders numbers against one bound, without making a decimal where a long or a double decides.
   */
  static ToIntFunction<JsonNode> comparedTo(JsonNode bound) {
    BigDecimal exact = decimal(bound);
    double near = Double.parseDouble(exact.toString());
    return number -> {
      if (number.isInt() || number.isLong() || number.isDouble()) {
        double value = number.doubleValue();
        if (value != near) {
          return value < near ? -1 : 1;
        }
      }
      return decimal(number).compareTo(exact);
    };
  }

  /**
   * A text that two values share exactly when JSON Schema calls them equal: 1.0 is 1, and keys have
   * no order.
   */
  static String canonical(JsonNode value) {
    StringBuilder out = new StringBuilder();
    appendCanonical(value, out);
    return out.toString();
  }

  private static void appendCanonical(JsonNode value, StringBuilder out) {
    if (value.isString()) {
      out.append('"').append(value.stringValue().length()).append(':').append(value.stringValue());
    } else if (value.isArray()) {
      out.append('[');
      value.forEach(item -> appendCanonical(item, out));
      out.append(']');
    } else if (value.isObject()) {
      out.append('{');
      for (String name : new TreeSet<>(value.propertyNames())) {
        appendCanonical(value.get(name), out.append(name.length()).append(':').append(name));
      }
      out.append('}');
    } else if (isNumber(value)) {
      BigDecimal number = decimal(value);
      BigDecimal digits = new BigDecimal(number.unscaledValue()).stripTrailingZeros();
      long scale = number.signum() == 0 ? 0 : (long) number.scale() + digits.scale();
      out.append('#').append(digits.unscaledValue()).append('/').append(scale).append(';');
    } else {
      out.append(value);
    }
  }
}
