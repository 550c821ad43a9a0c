package dev.tidings.contracts.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a regular expression, as {@link RegexParser} reads it. */
public sealed interface RegexNode {
  /** Returns a part that matches the empty string. */
  static RegexNode empty() {
    return new Sequence(List.of());
  }

  /** Returns the parts directly inside it. */
  default List<RegexNode> parts() {
    return List.of();
  }

  /** Parts that match one after the other. */
  record Sequence(@Override List<RegexNode> parts) implements RegexNode {}

  /** Parts of which one matches. */
  record Alternatives(@Override List<RegexNode> parts) implements RegexNode {}

  /** A part with its quantifier, as that was written. With no upper limit, {@code max} is -1. */
  record Repeat(RegexNode body, int min, int max, String quantifier) implements RegexNode {
    @Override
    public List<RegexNode> parts() {
      return List.of(body);
    }
  }

  /** A part in parentheses. */
  record Group(RegexNode body, boolean captures) implements RegexNode {
    @Override
    public List<RegexNode> parts() {
      return List.of(body);
    }
  }

  /** A look-ahead or a look-behind. */
  record Lookaround(RegexNode body, boolean ahead, boolean positive) implements RegexNode {
    @Override
    public List<RegexNode> parts() {
      return List.of(body);
    }
  }

  /** {@code ^} or {@code $}. */
  record Anchor(boolean start) implements RegexNode {}

  /** {@code \b} or {@code \B}. */
  record WordBoundary(boolean positive) implements RegexNode {}

  /** A reference to a group by number, with that group's body if it has ended before this point. */
  record BackReference(int number, @Nullable RegexNode target) implements RegexNode {}

  /**
   * Syntax that ECMA-262 lacks and the JDK may accept, such as {@code (?i)}, {@code \A} or a second
   * quantifier. It is passed on as it was written, round a body that is parsed.
   */
  record Foreign(String opening, RegexNode body, String closing) implements RegexNode {
    @Override
    public List<RegexNode> parts() {
      return List.of(body);
    }
  }

  /** A part that matches exactly one character. */
  sealed interface CharSet extends RegexNode {}

  /** One character, and whether it needs an escape to stand for itself. */
  record Literal(int codePoint, boolean escaped) implements CharSet {}

  /** The characters from one to another. It occurs only in a {@link CharClass}. */
  record Range(int low, int high) implements CharSet {}

  /** {@code \d}, {@code \D}, {@code \w} or {@code \W}, which mean the same in every engine. */
  record Shorthand(char letter) implements CharSet {}

  /** A Unicode property. A general category has its short name. */
  record Property(String name, boolean negated) implements CharSet {}

  /** A class in brackets, or {@code .} or {@code \s} spelt out as one. It holds no other class. */
  record CharClass(List<CharSet> members, boolean negated) implements CharSet {}
}
