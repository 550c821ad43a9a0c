package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.Collection;

/** How many characters, items or properties some literals allow. */
record SizeRange(long min, long max) {
  static SizeRange of(Collection<Literal> literals) {
    long min = 0;
    long max = Long.MAX_VALUE;
    for (Literal literal : literals) {
      if (literal.atom instanceof Atom.Size size) {
        if (literal.positive) {
          min = Math.max(min, size.min());
        } else {
          max = Math.min(max, size.min() - 1);
        }
      }
    }
    return new SizeRange(min, max);
  }

  boolean isEmpty() {
    return min > max;
  }
}
