package dev.tidings.contracts.compatibility;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses an ECMA-262 pattern, which the loader has already found to be well formed. */
final class PatternSyntax {
  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:([*+?])|\\{([0-9]{1,9})(,([0-9]{0,9}))?})\\??");
  private static final Pattern GROUP = Pattern.compile("\\((\\?(?:[:=!]|<[=!]|<[^>]+>))?");
  private static final Pattern HEX =
      Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,6})}");
  private static final Pattern CATEGORY = Pattern.compile("[pP]\\{[LMNPSZC][a-z]?}");
  private static final Pattern BACK_REFERENCE = Pattern.compile("\\\\(?:[1-9](?![0-9])|k<[^>]+>)");
  private static final String SPACES =
      "\t\n\013\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
          + "\u2028\u2029\u202f\u205f\u3000\ufeff";
  private static final Map<String, BitSet> CATEGORIES = new ConcurrentHashMap<>();
  private static final int SYMBOLS = Character.MAX_VALUE + 1;

  sealed interface Node {}

  record Symbols(BitSet set) implements Node {}

  record Sequence(List<Node> parts) implements Node {}

  record Alternatives(List<Node> parts) implements Node {}

  /** With no upper limit, {@code max} is -1. */
  record Repeat(Node body, int min, int max) implements Node {}

  record Anchor(boolean start) implements Node {}

  record Lookahead(Node body, boolean positive) implements Node {}

  /** Something that automata cannot express, and a node that matches at least as much. */
  record Vague(Node wider) implements Node {}

  /** The pattern uses syntax that is not read here. */
  static final class Unsupported extends RuntimeException {
    Unsupported() {
      super(null, null, false, false);
    }
  }

  static final Node NOTHING = new Sequence(List.of());

  private final String source;

  /** What each numbered group matches, by the text that refers back to it. */
  private final Map<String, Node> groups = new HashMap<>();

  private final Map<BitSet, Symbols> sets = new LinkedHashMap<>();
  private int groupCount;
  private int at;

  private PatternSyntax(String source) {
    this.source = source;
  }

  /** A pattern's tree, and the distinct sets of symbols in it. */
  record Parsed(Node root, Set<BitSet> sets) {}

  static Parsed parse(String source) {
    PatternSyntax syntax = new PatternSyntax(source);
    Node node = syntax.alternatives();
    if (syntax.at < source.length()) {
      throw new Unsupported();
    }
    return new Parsed(node, syntax.sets.keySet());
  }

  private Node alternatives() {
    List<Node> options = new ArrayList<>();
    do {
      List<Node> terms = new ArrayList<>();
      while (at < source.length() && "|)".indexOf(source.charAt(at)) < 0) {
        terms.add(quantified(term()));
      }
      options.add(new Sequence(terms));
    } while (take("|"));
    return options.size() == 1 ? options.get(0) : new Alternatives(options);
  }

  private Node quantified(Node body) {
    Matcher count = take(QUANTIFIER);
    if (count == null) {
      return body;
    }
    String sign = count.group(1);
    if (sign != null) {
      return new Repeat(body, sign.equals("+") ? 1 : 0, sign.equals("?") ? 1 : -1);
    }
    int min = Integer.parseInt(count.group(2));
    if (count.group(3) == null) {
      return new Repeat(body, min, min);
    }
    return new Repeat(body, min, count.group(4).isEmpty() ? -1 : Integer.parseInt(count.group(4)));
  }

  private Node term() {
    if (take(QUANTIFIER) != null) {
      throw new Unsupported();
    }
    Matcher group = take(GROUP);
    if (group != null) {
      boolean captures = group.group(1) == null || group.group().endsWith(">");
      int number = captures ? ++groupCount : 0;
      Node body = alternatives();
      at++;
      groups.put("\\" + number, body);
      return switch (group.group()) {
        case "(?=", "(?!" -> new Lookahead(body, group.group().equals("(?="));
        case "(?<=", "(?<!" -> new Vague(NOTHING);
        default -> body;
      };
    }
    if (take("^") || take("$")) {
      return new Anchor(source.charAt(at - 1) == '^');
    }
    if (take("\\b") || take("\\B")) {
      return new Vague(NOTHING);
    }
    Matcher reference = take(BACK_REFERENCE);
    if (reference != null) {
      Node anything = new Repeat(symbols(complement(new BitSet())), 0, -1);
      return new Vague(new Repeat(groups.getOrDefault(reference.group(), anything), 0, 1));
    }
    if (take(".")) {
      return symbols(complement(anyOf("\n\r\u2028\u2029")));
    }
    if (take("[")) {
      return symbols(bracketed());
    }
    BitSet named = namedSet();
    if (named != null) {
      return symbols(named);
    }
    int character = character();
    return symbols(range(character, character));
  }

  private BitSet bracketed() {
    boolean negated = take("^");
    BitSet set = new BitSet();
    while (!take("]")) {
      BitSet named = namedSet();
      if (named != null) {
        set.or(named);
        if (take("-")) {
          set.set('-');
        }
        continue;
      }
      int low = character();
      set.or(range(low, !source.startsWith("-]", at) && take("-") ? character() : low));
    }
    return negated ? complement(set) : set;
  }

  private @Nullable BitSet namedSet() {
    int start = at;
    if (!take("\\") || at == source.length()) {
      at = start;
      return null;
    }
    Matcher category = take(CATEGORY);
    if (category != null) {
      return (BitSet)
          CATEGORIES.computeIfAbsent(category.group(), PatternSyntax::category).clone();
    }
    char letter = source.charAt(at++);
    BitSet set;
    switch (letter) {
      case 'd', 'D' -> set = range('0', '9');
      case 's', 'S' -> set = anyOf(SPACES);
      case 'w', 'W' -> {
        set = anyOf("0123456789_");
        set.or(range('a', 'z'));
        set.or(range('A', 'Z'));
      }
      default -> {
        at = start;
        return null;
      }
    }
    return Character.isUpperCase(letter) ? complement(set) : set;
  }

  private int character() {
    if (!take("\\")) {
      return next();
    }
    Matcher hex = take(HEX);
    for (int i = 1; hex != null && i <= hex.groupCount(); i++) {
      if (hex.group(i) != null) {
        return Integer.parseInt(hex.group(i), 16);
      }
    }
    int escaped = next();
    int control = "tnvfrb0".indexOf(escaped);
    if (control >= 0) {
      return "\t\n\013\f\r\b\0".charAt(control);
    }
    if (escaped < 0x80 && Character.isLetterOrDigit(escaped)) {
      throw new Unsupported();
    }
    return escaped;
  }

  private int next() {
    if (at >= source.length()) {
      throw new Unsupported();
    }
    int character = source.codePointAt(at);
    at += Character.charCount(character);
    return character;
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

  private static BitSet category(String escape) {
    Matcher test = Pattern.compile("\\" + escape).matcher("");
    BitSet set = new BitSet();
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      set.set(
          symbol,
          test.reset(Character.toString(Alphabet.codePoint((char) symbol))).matches());
    }
    return set;
  }

  private Symbols symbols(BitSet set) {
    return sets.computeIfAbsent(set, Symbols::new);
  }

  private static BitSet anyOf(String characters) {
    BitSet set = new BitSet();
    characters.chars().forEach(set::set);
    return set;
  }

  private static BitSet complement(BitSet set) {
    set.flip(0, SYMBOLS);
    return set;
  }

  private boolean take(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern pattern) {
    Matcher matcher = pattern.matcher(source).region(at, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }
}
