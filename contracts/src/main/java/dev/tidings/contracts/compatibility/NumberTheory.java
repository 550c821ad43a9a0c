package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Numbers: a range, a step, and steps and values to avoid. All arithmetic is exact. */
final class NumberTheory implements Theory {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private final Collection<Literal> literals;
  private final Logic logic;
  private final List<BigDecimal> avoidedSteps = new ArrayList<>();
  private @Nullable Set<Object> listed;
  private @Nullable BigDecimal low;
  private @Nullable BigDecimal high;
  private @Nullable BigDecimal step;

  NumberTheory(Collection<Literal> literals, Logic logic) {
    this.literals = literals;
    this.logic = logic;
    for (Literal literal : literals) {
      if (literal.atom instanceof Atom.Above above) {
        if (literal.positive) {
          low = low == null ? above.bound() : low.max(above.bound());
        } else {
          high = high == null ? above.bound() : high.min(above.bound());
        }
      } else if (literal.atom instanceof Atom.MultipleOf multiple) {
        if (literal.positive) {
          step = step == null ? multiple.step() : leastCommonMultiple(step, multiple.step());
        } else {
          avoidedSteps.add(multiple.step());
        }
      } else if (literal.atom instanceof Atom.Among among && literal.positive) {
        listed = among.values();
      }
    }
  }

  @Override
  public @Nullable JsonNode value() {
    if (listed != null) {
      for (Object number : listed) {
        JsonNode value = attempt((BigDecimal) number);
        if (value != null) {
          return value;
        }
      }
      return null;
    }
    if (low != null && high != null && low.compareTo(high) >= 0) {
      return attempt(low);
    }

    if (step != null) {
      return multipleOf(step);
    }
    // A range with room in it holds a value on some finer grid.
    JsonNode value = multipleOf(BigDecimal.ONE);
    value = value != null ? value : multipleOf(HALF);
    for (int digits = 1; value == null; digits++) {
      value = multipleOf(BigDecimal.ONE.movePointLeft(digits));
    }
    return value;
  }

  /**
   * Walks the multiples up from the first positive one in range, then down. Unless an avoided step
   * divides this one, a share of all multiples is acceptable, so the walk is short.
   */
  private @Nullable JsonNode multipleOf(BigDecimal grid) {
    logic.budget.spend(1L + Math.abs(grid.scale()));
    if (avoidedSteps.stream().anyMatch(avoided -> Evaluation.divides(avoided, grid))) {
      return null;
    }
    BigDecimal start = grid;
    if (low != null && start.compareTo(low) < 0) {
      start = low.divide(grid, 0, RoundingMode.CEILING).multiply(grid);
    } else if (high != null && start.compareTo(high) > 0) {
      start = high.divide(grid, 0, RoundingMode.FLOOR).multiply(grid);
    }
    JsonNode above = walk(start, grid);
    return above != null ? above : walk(start.subtract(grid), grid.negate());
  }

  private @Nullable JsonNode walk(BigDecimal start, BigDecimal stride) {
    for (BigDecimal number = start; isInRange(number); number = number.add(stride)) {
      JsonNode value = attempt(number);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private boolean isInRange(BigDecimal number) {
    return (low == null || number.compareTo(low) >= 0)
        && (high == null || number.compareTo(high) <= 0);
  }

  private @Nullable JsonNode attempt(BigDecimal number) {
    logic.budget.spend(3L + number.precision() / 4);
    BigDecimal shortest = number.stripTrailingZeros();
    JsonNode value =
        node(shortest.setScale(Math.max(shortest.scale(), 0), RoundingMode.UNNECESSARY));
    return Theory.meetsAll(value, literals, logic) ? value : null;
  }

  private static JsonNode node(BigDecimal number) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (number.scale() > 0) {
      return nodes.numberNode(number);
    }
    BigInteger whole = number.toBigIntegerExact();
    return whole.bitLength() < Integer.SIZE
        ? nodes.numberNode(whole.intValue())
        : nodes.numberNode(whole);
  }

  private static BigDecimal leastCommonMultiple(BigDecimal first, BigDecimal second) {
    int scale = Math.max(first.scale(), second.scale());
    BigInteger a = first.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    BigInteger b = second.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    return new BigDecimal(a.divide(a.gcd(b)).multiply(b), scale);
  }
}
