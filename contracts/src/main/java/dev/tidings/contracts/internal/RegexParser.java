package dev.tidings.contracts.internal;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Parses an ECMA-262 pattern. The validator and the compatibility check both work from its tree, so
 * they cannot read a pattern in two ways.
 */
public final class RegexParser {
  /** Keeps everything that walks the tree within a thread's stack. */
  private static final int MAX_DEPTH = 250;

  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:([*+?])|\\{([0-9]{1,9})(,([0-9]{0,9}))?})\\??");
  private static final Pattern GROUP_KIND = Pattern.compile("\\?(?:<?[=!]|>|[a-zA-Z-]*+:?)");
  private static final Pattern GROUP_NAME = Pattern.compile("<([\\p{L}_$][\\p{L}\\p{N}_$]*)>");
  private static final Pattern GROUP_NUMBER = Pattern.compile("[1-9](?![0-9])");
  private static final Pattern JDK_ESCAPE = Pattern.compile("[AZz1-9]");
  private static final Pattern BRACED = Pattern.compile("\\{([\\w=]+)}");
  private static final Pattern SURROGATES =
      Pattern.compile("u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})");
  private static final Pattern HEX =
      Pattern.compile("x\\p{XDigit}{2}|u\\p{XDigit}{4}|[xu]\\{\\p{XDigit}{1,6}}");

  private final String source;
  private final Map<String, Integer> groupNumbers = new HashMap<>();
  private final Map<Integer, RegexNode> endedGroups = new HashMap<>();
  private int groups;
  private int depth;
  private int at;

  private RegexParser(String source) {
    this.source = source;
  }

  /**
   * Returns a pattern's tree. The order of ranges and counts, the names of properties and
   * {@link Foreign} syntax are left for an engine to check.
   *
   * @throws PatternSyntaxException if it is malformed
   */
  public static RegexNode parse(String source) {
    RegexParser parser = new RegexParser(source);
    RegexNode root = parser.alternatives();
    if (parser.take(")")) {
      throw parser.error("Unmatched closing ')'");
    }
    return root;
  }

  private RegexNode alternatives() {
    List<RegexNode> options = new ArrayList<>();
    do {
      List<RegexNode> terms = new ArrayList<>();
      while (at < source.length() && "|)".indexOf(source.charAt(at)) < 0) {
        terms.add(quantified(term()));
      }
      options.add(new Sequence(terms));
    } while (take("|"));
    return options.size() == 1 ? options.get(0) : new Alternatives(options);
  }

  private RegexNode quantified(RegexNode body) {
    Matcher count = take(QUANTIFIER);
    if (count == null) {
      return body;
    }
    String sign = count.group(1);
    if (sign != null) {
      return new Repeat(body, sign.equals("+") ? 1 : 0, sign.equals("?") ? 1 : -1, count.group());
    }
    String most = count.group(count.group(3) == null ? 2 : 4);
    return new Repeat(
        body,
        Integer.parseInt(count.group(2)),
        most.isEmpty() ? -1 : Integer.parseInt(most),
        count.group());
  }

  private RegexNode term() {
    Matcher stray = take(QUANTIFIER);
    if (stray != null) {
      return new Foreign(stray.group(), RegexNode.empty(), "");
    }
    int c = next();
    return switch (c) {
      case '(' -> group();
      case '[' -> charClass();
      case '\\' -> escape();
      case '^', '$' -> new Anchor(c == '^');
      case '.' -> UnicodeSets.DOT;
      default -> new Literal(c, c == '{');
    };
  }

  private RegexNode group() {
    if (++depth > MAX_DEPTH) {
      throw error("Groups are nested more than " + MAX_DEPTH + " deep");
    }
    Matcher marker = take(GROUP_KIND);
    String kind = marker == null ? "" : marker.group();
    Matcher name = kind.equals("?") ? take(GROUP_NAME) : null;
    int number = marker == null || name != null ? ++groups : 0;
    if (name != null) {
      groupNumbers.put(name.group(1), number);
    }
    RegexNode body = alternatives();
    if (!take(")")) {
      throw error("Unclosed group");
    }
    depth--;
    if (number > 0) {
      endedGroups.put(number, body);
      return new Group(body, true);
    }
    return switch (kind) {
      case "?:" -> new Group(body, false);
      case "?=", "?!", "?<=", "?<!" -> new Lookaround(body, kind.length() == 2, kind.endsWith("="));
      default -> new Foreign("(" + kind, body, ")");
    };
  }

  private CharClass charClass() {
    boolean negated = take("^");
    List<CharSet> members = new ArrayList<>();
    while (!take("]")) {
      CharSet member = classMember();
      if (member instanceof Literal low && !source.startsWith("-]", at) && take("-")) {
        if (!(classMember() instanceof Literal high)) {
          throw error("Illegal character range");
        }
        members.add(new Range(low.codePoint(), high.codePoint()));
      } else if (member instanceof CharClass spelt) {
        members.addAll(UnicodeSets.members(spelt));
      } else {
        members.add(member);
      }
    }
    return new CharClass(members, negated);
  }

  private CharSet classMember() {
    if (at == source.length()) {
      throw error("Unclosed character class");
    }
    int c = next();
    return c == '\\' ? characterEscape() : new Literal(c, "[&^-".indexOf(c) >= 0);
  }

  private RegexNode escape() {
    if (take("b") || take("B")) {
      return new WordBoundary(source.charAt(at - 1) == 'b');
    }
    if (take("k")) {
      Matcher name = take(GROUP_NAME);
      Integer number = name == null ? null : groupNumbers.get(name.group(1));
      if (number == null) {
        throw error("\\k needs the name of an earlier group");
      }
      return backReference(number);
    }
    Matcher number = take(GROUP_NUMBER);
    if (number != null) {
      return backReference(Integer.parseInt(number.group()));
    }
    Matcher foreign = take(JDK_ESCAPE);
    return foreign == null
        ? characterEscape()
        : new Foreign("\\" + foreign.group(), RegexNode.empty(), "");
  }

  private RegexNode backReference(int number) {
    return new BackReference(number, endedGroups.get(number));
  }

  /** Reads what follows a backslash, where that stands for one character. */
  private CharSet characterEscape() {
    if (at == source.length()) {
      throw error("A backslash ends the pattern");
    }
    Matcher pair = take(SURROGATES);
    if (pair != null) {
      return escaped(Character.toCodePoint((char) hex(pair.group(1)), (char) hex(pair.group(2))));
    }
    Matcher code = take(HEX);
    if (code != null) {
      return escaped(hex(code.group().replaceAll("[xu{}]", "")));
    }
    int c = next();
    return switch (c) {
      case 'd', 'D', 'w', 'W' -> new Shorthand((char) c);
      case 's' -> UnicodeSets.SPACE;
      case 'S' -> UnicodeSets.NOT_SPACE;
      case 'p', 'P' -> property((char) c);
      case 't', 'n', 'v', 'f', 'r', 'b', '0' ->
        escaped("\t\n\013\f\r\b\0".charAt("tnvfrb0".indexOf(c)));
      case 'c' -> control();
      case 'B' -> escaped(c); // Only in a class.
      case 'u' -> throw error("Illegal Unicode escape");
      case 'x' -> throw error("Illegal hexadecimal escape");
      default -> {
        if (c < 0x80 && Character.isLetterOrDigit(c)) {
          throw error("ECMA-262 has no \\" + (char) c);
        }
        yield escaped(c);
      }
    };
  }

  private Literal control() {
    if (at == source.length() || !Character.isLetter(source.charAt(at))) {
      throw error("\\c needs a letter");
    }
    return escaped(source.charAt(at++) % 32);
  }

  private Property property(char sign) {
    Matcher braced = take(BRACED);
    if (braced == null) {
      throw error("\\" + sign + " needs a property in braces");
    }
    return new Property(UnicodeSets.shortName(braced.group(1)), sign == 'P');
  }

  private static Literal escaped(int codePoint) {
    return new Literal(codePoint, true);
  }

  private static int hex(String digits) {
    return Integer.parseInt(digits, 16);
  }

  private int next() {
    int c = source.codePointAt(at);
    at += Character.charCount(c);
    return c;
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
