package dev.tidings.contracts.internal;

import dev.tidings.contracts.internal.RegexNode.CharClass;
import dev.tidings.contracts.internal.RegexNode.CharSet;
import dev.tidings.contracts.internal.RegexNode.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The sets of characters that ECMA-262 defines or names differently from Java's engines. */
final class UnicodeSets {
  private static final List<Range> SPACES = List.of(
      new Range('\t', '\r'),
      one(' '),
      one(0xA0),
      one(0x1680),
      new Range(0x2000, 0x200A),
      new Range(0x2028, 0x2029),
      one(0x202F),
      one(0x205F),
      one(0x3000),
      one(0xFEFF));

  static final CharClass SPACE = new CharClass(List.copyOf(SPACES), false);

  static final CharClass NOT_SPACE = new CharClass(List.copyOf(SPACES), true);

  static final CharClass DOT =
      new CharClass(List.of(one('\n'), one('\r'), new Range(0x2028, 0x2029)), true);

  private static final Map<String, String> CATEGORIES = Map.ofEntries(
      Map.entry("Letter", "L"),
      Map.entry("Uppercase_Letter", "Lu"),
      Map.entry("Lowercase_Letter", "Ll"),
      Map.entry("Titlecase_Letter", "Lt"),
      Map.entry("Modifier_Letter", "Lm"),
      Map.entry("Other_Letter", "Lo"),
      Map.entry("Mark", "M"),
      Map.entry("Nonspacing_Mark", "Mn"),
      Map.entry("Number", "N"),
      Map.entry("Decimal_Number", "Nd"),
      Map.entry("digit", "Nd"),
      Map.entry("Punctuation", "P"),
      Map.entry("Symbol", "S"),
      Map.entry("Currency_Symbol", "Sc"),
      Map.entry("Math_Symbol", "Sm"),
      Map.entry("Separator", "Z"),
      Map.entry("Space_Separator", "Zs"),
      Map.entry("Other", "C"),
      Map.entry("Control", "Cc"),
      Map.entry("Format", "Cf"));

  private UnicodeSets() {}

  /** Returns the name of a property without its key, and that of a category in its short form. */
  static String shortName(String property) {
    String name = property.replaceFirst("^(?:General_Category|gc|Script|sc)=", "");
    return CATEGORIES.getOrDefault(name, name);
  }

  /** Returns what {@code \s} or {@code \S} adds to a class that it stands in. */
  static List<CharSet> members(CharClass spaces) {
    return spaces.negated() ? gaps(SPACES) : spaces.members();
  }

  private static Range one(int codePoint) {
    return new Range(codePoint, codePoint);
  }

  private static List<CharSet> gaps(List<Range> sorted) {
    List<CharSet> gaps = new ArrayList<>();
    int next = 0;
    for (Range range : sorted) {
      gaps.add(new Range(next, range.low() - 1));
      next = range.high() + 1;
    }
    gaps.add(new Range(next, Character.MAX_CODE_POINT));
    return List.copyOf(gaps);
  }
}
