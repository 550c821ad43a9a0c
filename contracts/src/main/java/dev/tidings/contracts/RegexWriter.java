package dev.tidings.contracts;

import dev.tidings.contracts.internal.RegexNode;
import dev.tidings.contracts.internal.RegexNode.Alternatives;
import dev.tidings.contracts.internal.RegexNode.Anchor;
import dev.tidings.contracts.internal.RegexNode.BackReference;
import dev.tidings.contracts.internal.RegexNode.CharClass;
import dev.tidings.contracts.internal.RegexNode.CharSet;
import dev.tidings.contracts.internal.RegexNode.Foreign;
import dev.tidings.contracts.internal.RegexNode.Group;
import dev.tidings.contracts.internal.RegexNode.Literal;
import dev.tidings.contracts.internal.RegexNode.Lookaround;
import dev.tidings.contracts.internal.RegexNode.Property;
import dev.tidings.contracts.internal.RegexNode.Range;
import dev.tidings.contracts.internal.RegexNode.Repeat;
import dev.tidings.contracts.internal.RegexNode.Sequence;
import dev.tidings.contracts.internal.RegexNode.Shorthand;
import dev.tidings.contracts.internal.RegexNode.WordBoundary;
import dev.tidings.contracts.internal.RegexParser;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Rewrites an ECMA-262 pattern for engines that read {@code $}, {@code .}, {@code \s} and classes
 * otherwise.
 */
final class RegexWriter {
  private static final String EVERYTHING = "\\x00-\\x{10FFFF}";
  private static final String BOUNDARY = "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))";

  /** RE2/J writes out every counted repeat, so nested counts are kept from it past this product. */
  private static final long MAX_COPIES = 10_000;

  private final boolean jdk;
  private final StringBuilder out = new StringBuilder();

  private RegexWriter(RegexNode root, boolean jdk) {
    this.jdk = jdk;
    write(root);
  }

  static String forJdk(String source) {
    return new RegexWriter(RegexParser.parse(source), true).out.toString();
  }

  static Optional<String> forRe2(String source) {
    RegexNode root = RegexParser.parse(source);
    return copies(root) > MAX_COPIES
            || (any(root, RegexWriter::ignoresCase) && any(root, RegexWriter::foldsForEver))
        ? Optional.empty()
        : Optional.of(new RegexWriter(root, false).out.toString());
  }

  private static long copies(RegexNode node) {
    long inside = 1;
    for (RegexNode part : node.parts()) {
      inside = Math.max(inside, copies(part));
    }
    long times = node instanceof Repeat repeat ? Math.max(repeat.min(), repeat.max()) : 1;
    return Math.min(MAX_COPIES + 1, inside * Math.max(1, times));
  }

  private static boolean any(RegexNode node, Predicate<RegexNode> test) {
    List<? extends RegexNode> inside = node instanceof CharClass set ? set.members() : node.parts();
    return test.test(node) || inside.stream().anyMatch(part -> any(part, test));
  }

  private static boolean ignoresCase(RegexNode node) {
    return node instanceof Foreign foreign && foreign.opening().contains("i");
  }

  /** RE2/J never finishes looking for the other case of these Cyrillic letters. */
  private static boolean foldsForEver(RegexNode node) {
    RegexNode set =
        node instanceof Literal one ? new Range(one.codePoint(), one.codePoint()) : node;
    return set instanceof Range range && range.low() <= 0x1C88 && range.high() >= 0x1C80;
  }

  private void write(RegexNode node) {
    if (node instanceof CharSet set) {
      writeSet(set);
    } else if (node instanceof Alternatives alternatives) {
      alternatives.parts().forEach(part -> enclose("", part, "|"));
      out.setLength(out.length() - 1);
    } else if (node instanceof Repeat repeat) {
      enclose("", repeat.body(), repeat.quantifier());
    } else if (node instanceof Group group) {
      // The JDK allows fewer names than ECMA-262, so a named group keeps only its number.
      enclose(group.captures() ? "(" : "(?:", group.body(), ")");
    } else if (node instanceof Lookaround look) {
      enclose((look.ahead() ? "(?" : "(?<") + (look.positive() ? "=" : "!"), look.body(), ")");
    } else if (node instanceof Foreign foreign) {
      enclose(foreign.opening(), foreign.body(), foreign.closing());
    } else if (node instanceof Anchor anchor) {
      out.append(anchor.start() ? "^" : "\\z");
    } else if (node instanceof WordBoundary boundary) {
      out.append(boundary(boundary.positive()));
    } else if (node instanceof BackReference reference) {
      out.append("(?:\\").append(reference.number()).append(')');
    } else {
      ((Sequence) node).parts().forEach(this::write);
    }
  }

  private void writeSet(CharSet set) {
    if (set instanceof Literal literal) {
      int c = literal.codePoint();
      out.append(literal.escaped() ? escape(c) : Character.toString(c));
    } else if (set instanceof Range range) {
      out.append(escape(range.low())).append('-').append(escape(range.high()));
    } else if (set instanceof Shorthand shorthand) {
      out.append('\\').append(shorthand.letter());
    } else if (set instanceof Property property) {
      out.append(property.negated() ? "\\P{" : "\\p{")
          .append(spelt(property.name()))
          .append('}');
    } else {
      writeClass((CharClass) set);
    }
  }

  private void writeClass(CharClass set) {
    // Neither engine has an empty class.
    boolean empty = set.members().isEmpty();
    out.append(set.negated() != empty ? "[^" : "[").append(empty ? EVERYTHING : "");
    set.members().forEach(this::writeSet);
    out.append(']');
  }

  private void enclose(String opening, RegexNode body, String closing) {
    out.append(opening);
    write(body);
    out.append(closing);
  }

  private String boundary(boolean positive) {
    if (jdk) {
      return positive ? BOUNDARY : "(?!" + BOUNDARY + ")";
    }
    return positive ? "\\b" : "\\B";
  }

  private String spelt(String property) {
    boolean needsPrefix = jdk
        && property.length() > 2
        && !property.equals("ASCII")
        && !property.matches("I[sn][A-Z].*");
    return needsPrefix ? "Is" + property : property;
  }

  private static String escape(int codePoint) {
    return "\\x{" + Integer.toHexString(codePoint) + "}";
  }
}
