package dev.tidings.cli.shell;

import dev.tidings.tooling.Syntax;

/**
 * An argument that is a well-formed topic pattern.
 *
 * @param channel its first word
 * @param text the pattern as it is declared on a broker
 */
public record TopicPattern(String channel, String text) {
  /** Parses one, or throws {@link IllegalArgumentException}. */
  public static TopicPattern parse(String text) {
    return new TopicPattern(Syntax.channelOf(text), Syntax.normalizePattern(text));
  }

  @Override
  public String toString() {
    return text;
  }
}
