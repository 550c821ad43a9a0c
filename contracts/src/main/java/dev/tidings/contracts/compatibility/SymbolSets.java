package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.internal.RegexNode;
import dev.tidings.contracts.internal.RegexNode.BackReference;
import dev.tidings.contracts.internal.RegexNode.CharClass;
import dev.tidings.contracts.internal.RegexNode.CharSet;
import dev.tidings.contracts.internal.RegexNode.Foreign;
import dev.tidings.contracts.internal.RegexNode.Literal;
import dev.tidings.contracts.internal.RegexNode.Property;
import dev.tidings.contracts.internal.RegexNode.Range;
import dev.tidings.contracts.internal.RegexNode.Shorthand;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sets of characters in one pattern, as symbols of the {@link Alphabet}. */
final class SymbolSets {
  static final CharSet ANY = new CharClass(List.of(), true);

  private static final int SYMBOLS = Character.MAX_VALUE + 1;
  private static final Map<String, BitSet> BY_ESCAPE = new ConcurrentHashMap<>();

  /** The pattern has something that symbols cannot express. */
  static final class Unsupported extends RuntimeException {
    Unsupported() {
      super(null, null, false, false);
    }
  }

  private final Map<CharSet, BitSet> sets = new LinkedHashMap<>();

  /** Throws {@link Unsupported}. */
  SymbolSets(RegexNode pattern) {
    collect(pattern);
  }

  Set<BitSet> distinct() {
    return new LinkedHashSet<>(sets.values());
  }

  BitSet of(CharSet set) {
    return sets.computeIfAbsent(set, SymbolSets::symbols);
  }

  private void collect(RegexNode node) {
    if (node instanceof Foreign) {
      throw new Unsupported();
    } else if (node instanceof CharSet set) {
      of(set);
    } else if (node instanceof BackReference) {
      of(ANY);
    }
    node.parts().forEach(this::collect);
  }

  private static BitSet symbols(CharSet set) {
    if (set instanceof Literal literal) {
      return range(literal.codePoint(), literal.codePoint());
    }
    if (set instanceof Range range) {
      return range(range.low(), range.high());
    }
    if (set instanceof Shorthand shorthand) {
      return BY_ESCAPE.computeIfAbsent("\\" + shorthand.letter(), SymbolSets::matching);
    }
    if (set instanceof Property property) {
      // Only a general category holds all of a symbol's supplementary characters or none.
      if (!property.name().matches("[LMNPSZC][a-z]?")) {
        throw new Unsupported();
      }
      String escape = (property.negated() ? "\\P{" : "\\p{") + property.name() + "}";
      return BY_ESCAPE.computeIfAbsent(escape, SymbolSets::matching);
    }
    CharClass charClass = (CharClass) set;
    BitSet union = new BitSet();
    charClass.members().forEach(member -> union.or(symbols(member)));
    if (charClass.negated()) {
      union.flip(0, SYMBOLS);
    }
    return union;
  }

  /** The symbols of a range, which must hold all of the supplementary characters or none. */
  private static BitSet range(int low, int high) {
    if (low > high
        || low > Character.MAX_VALUE
        || (high > Character.MAX_VALUE && high < Character.MAX_CODE_POINT)
        || Character.isSurrogate((char) low)
        || Character.isSurrogate((char) high)) {
      throw new Unsupported();
    }
    BitSet set = new BitSet();
    set.set(low, Math.min(high + 1, SYMBOLS));
    for (char c = Character.MIN_SURROGATE; high > c && c <= Character.MAX_SURROGATE; c++) {
      set.set(c, Alphabet.codePoint(c) >= low && Alphabet.codePoint(c) <= high);
    }
    return set;
  }

  private static BitSet matching(String escape) {
    Matcher test = Pattern.compile(escape).matcher("");
    BitSet set = new BitSet();
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      set.set(
          symbol,
          test.reset(Character.toString(Alphabet.codePoint((char) symbol))).matches());
    }
    return set;
  }
}
