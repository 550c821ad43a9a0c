package dev.tidings.contracts.compatibility;

import java.math.BigDecimal;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The few facts that every keyword comes down to. An upper bound is a negated lower bound. */
sealed interface Atom {
  /** The value is one of these: strings, booleans, or numbers without trailing zeros. */
  record Among(Set<Object> values) implements Atom {
    static Object key(JsonNode scalar) {
      if (scalar.isNumber()) {
        return scalar.decimalValue().stripTrailingZeros();
      }
      return scalar.isString() ? scalar.stringValue() : (Object) scalar.booleanValue();
    }
  }

  /** The number is above the bound, or at it unless that is exclusive. */
  record Above(BigDecimal bound, boolean exclusive) implements Atom {}

  /** The number is a multiple of the step. */
  record MultipleOf(BigDecimal step) implements Atom {}

  /** There are at least this many characters, items or properties. */
  record Size(long min) implements Atom {}

  /** The string meets a pattern or a format. */
  record Matches(TextRule rule) implements Atom {}

  /** The item at this index, if there is one, lies in this domain. */
  record Item(int index, Domain domain) implements Atom {}

  /** From this index on, at least {@code min} items lie in this domain. */
  record Count(int from, Domain domain, long min) implements Atom {}

  /** No two items are equal. */
  record Unique() implements Atom {}

  /** The property of this name, if there is one, lies in this domain. */
  record Property(String name, Domain domain) implements Atom {}

  /** Every property whose name is among the keys lies in this domain. */
  record Every(Domain keys, Domain domain) implements Atom {}

  /** A keyword that the checker cannot reason about. It equals no other atom. */
  final class Opaque implements Atom {
    final String reason;

    Opaque(String reason) {
      this.reason = reason;
    }
  }

  /** A formula that is worked out when first needed, as recursive schemas require. */
  final class Deferred implements Atom {
    private final Supplier<Formula> source;
    private @Nullable Formula formula;

    Deferred(Supplier<Formula> source) {
      this.source = source;
    }

    Formula formula() {
      if (formula == null) {
        formula = source.get();
      }
      return formula;
    }
  }
}
