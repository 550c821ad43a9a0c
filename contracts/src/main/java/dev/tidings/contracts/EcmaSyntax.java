package dev.tidings.contracts;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an ECMA-262 pattern for engines that read {@code $}, {@code .}, {@code \s} and classes
 * otherwise.
 */
final class EcmaSyntax {
  private static final String SPACE =
      "\\t-\\r\\x20\\xA0\\x{1680}\\x{2000}-\\x{200A}\\x{2028}\\x{2029}\\x{202F}\\x{205F}\\x{3000}\\x{FEFF}";
  private static final String NOT_SPACE =
      "\\x00-\\x08\\x0E-\\x1F\\x21-\\x9F\\xA1-\\x{167F}\\x{1681}-\\x{1FFF}\\x{200B}-\\x{2027}"
          + "\\x{202A}-\\x{202E}\\x{2030}-\\x{205E}\\x{2060}-\\x{2FFF}\\x{3001}-\\x{FEFE}\\x{FF00}-\\x{10FFFF}";
  private static final String EVERYTHING = "\\x00-\\x{10FFFF}";
  private static final String BOUNDARY = "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))";
  private static final Pattern COUNT = Pattern.compile("\\{([0-9]{1,9})(?:,([0-9]{0,9}))?}");
  private static final Pattern GROUP_NAME = Pattern.compile("<([\\p{L}_$][\\p{L}\\p{N}_$]*)>");
  private static final Pattern BRACED = Pattern.compile("\\{([\\w=]+)}");
  private static final Pattern SURROGATES =
      Pattern.compile("(?i)(d[89ab]\\p{XDigit}{2})\\\\u(d[c-f]\\p{XDigit}{2})");
  private static final Pattern UNIT = Pattern.compile("(\\p{XDigit}{4})|\\{(\\p{XDigit}{1,6})}");

  /** RE2/J writes out every counted repeat, so nested counts are kept from it past this product. */
  private static final long MAX_COPIES = 10_000;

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

  private final String source;
  private final boolean jdk;
  private final StringBuilder out = new StringBuilder();
  private final Map<String, Integer> groupNames = new HashMap<>();
  private final Deque<Long> outerCopies = new ArrayDeque<>();
  private int at;
  private int groups;
  private boolean inClass;
  private long copies = 1;
  private long lastAtomCopies = 1;

  private EcmaSyntax(String source, boolean jdk) {
    this.source = source;
    this.jdk = jdk;
    while (at < source.length()) {
      char c = source.charAt(at++);
      if (inClass) {
        classMember(c);
      } else {
        term(c);
      }
    }
  }

  static String forJdk(String source) {
    return new EcmaSyntax(source, true).out.toString();
  }

  static Optional<String> forRe2(String source) {
    EcmaSyntax syntax = new EcmaSyntax(source, false);
    return syntax.copies > MAX_COPIES ? Optional.empty() : Optional.of(syntax.out.toString());
  }

  private void term(char c) {
    long repeated = lastAtomCopies;
    lastAtomCopies = 1;
    switch (c) {
      case '\\' -> escape();
      case '$' -> out.append("\\z");
      case '.' -> out.append("[^\\n\\r\\x{2028}\\x{2029}]");
      case '[' -> openClass();
      case '(' -> openGroup();
      case ')' -> {
        lastAtomCopies = copies;
        copies = Math.max(copies, outerCopies.isEmpty() ? 1 : outerCopies.pop());
        out.append(c);
      }
      case '{' -> {
        at--;
        Matcher count = take(COUNT);
        if (count == null) {
          at++;
          out.append("\\{");
        } else {
          String most =
              count.group(2) == null || count.group(2).isEmpty() ? count.group(1) : count.group(2);
          copies = Math.max(copies, Math.min(MAX_COPIES + 1, repeated * Long.parseLong(most)));
          out.append(count.group());
        }
      }
      default -> out.append(c);
    }
  }

  private void openGroup() {
    outerCopies.push(copies);
    copies = 1;
    out.append('(');
    if (!take("?")) {
      groups++;
      return;
    }
    // The JDK allows fewer names than ECMA-262, so named groups become numbered ones.
    Matcher name = take(GROUP_NAME);
    if (name == null) {
      out.append('?');
    } else {
      groupNames.put(name.group(1), ++groups);
    }
  }

  private void openClass() {
    if (take("]")) {
      out.append("[^" + EVERYTHING + "]");
    } else if (take("^]")) {
      out.append("[" + EVERYTHING + "]");
    } else {
      inClass = true;
      out.append(take("^") ? "[^" : "[");
    }
  }

  private void classMember(char c) {
    switch (c) {
      case '\\' -> {
        boolean isSet = at < source.length() && "dDwWsS".indexOf(source.charAt(at)) >= 0;
        escape();
        if (isSet && take("-")) {
          out.append("\\-");
        }
      }
      case '[', '&' -> out.append('\\').append(c);
      default -> {
        inClass = c != ']';
        out.append(c);
      }
    }
  }

  private void escape() {
    if (at == source.length()) {
      throw error("A backslash ends the pattern");
    }
    char c = source.charAt(at++);
    switch (c) {
      case 's' -> out.append(inClass ? SPACE : "[" + SPACE + "]");
      case 'S' -> out.append(inClass ? NOT_SPACE : "[^" + SPACE + "]");
      case 'b' -> out.append(inClass ? "\\x08" : jdk ? BOUNDARY : "\\b");
      case 'B' -> out.append(jdk ? "(?!" + BOUNDARY + ")" : "\\B");
      case 'v' -> codePoint(0x0B);
      case '0' -> codePoint(0);
      case 'c' -> {
        if (at == source.length() || !Character.isLetter(source.charAt(at))) {
          throw error("\\c needs a letter");
        }
        codePoint(source.charAt(at++) % 32);
      }
      case 'u' -> unicodeEscape();
      case 'p', 'P' -> property(c);
      case 'k' -> {
        Matcher name = take(GROUP_NAME);
        if (name == null || !groupNames.containsKey(name.group(1))) {
          throw error("\\k needs the name of an earlier group");
        }
        out.append("(?:\\").append(groupNames.get(name.group(1))).append(')');
      }
      case 'a', 'e', 'h', 'H', 'G', 'Q', 'E', 'R', 'V', 'X', 'N' ->
        throw error("ECMA-262 has no \\" + c);
      default -> out.append(c < 0x80 ? "\\" : "").append(c);
    }
  }

  private void unicodeEscape() {
    Matcher pair = take(SURROGATES);
    if (pair != null) {
      codePoint(Character.toCodePoint(
          (char) Integer.parseInt(pair.group(1), 16), (char) Integer.parseInt(pair.group(2), 16)));
      return;
    }
    Matcher unit = take(UNIT);
    if (unit == null) {
      throw error("Illegal Unicode escape");
    }
    codePoint(Integer.parseInt(unit.group(unit.group(1) == null ? 2 : 1), 16));
  }

  private void property(char sign) {
    Matcher braced = take(BRACED);
    if (braced == null) {
      throw error("\\" + sign + " needs a property in braces");
    }
    String name = braced.group(1).replaceFirst("^(?:General_Category|gc|Script|sc)=", "");
    name = CATEGORIES.getOrDefault(name, name);
    boolean needsPrefix =
        jdk && name.length() > 2 && !name.equals("ASCII") && !name.matches("I[sn][A-Z].*");
    out.append('\\').append(sign).append(needsPrefix ? "{Is" : "{").append(name).append('}');
  }

  private void codePoint(int value) {
    out.append("\\x{").append(Integer.toHexString(value)).append('}');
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

  private PatternSyntaxException error(String description) {
    return new PatternSyntaxException(description, source, at - 1);
  }
}
