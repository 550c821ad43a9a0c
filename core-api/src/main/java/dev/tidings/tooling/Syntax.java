package dev.tidings.tooling;

import dev.tidings.contracts.Shape;
import dev.tidings.internal.filter.Filter;
import dev.tidings.internal.filter.FilterMistake;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.settings.Placeholders;
import dev.tidings.internal.topic.TopicPattern;
import dev.tidings.internal.topic.Words;
import java.time.Duration;
import java.util.List;

/**
 * Reads durations, names and topic patterns as a bus does. Bad text gets an
 * {@link IllegalArgumentException} whose message is meant for the user.
 */
public final class Syntax {
  private Syntax() {}

  /** Parses a duration above zero, such as {@code 250ms}, {@code 30s} or {@code 7d}. */
  public static Duration parseDuration(String text) {
    return Durations.parse(text);
  }

  /** Parses a duration for which a channel's history can be kept. */
  public static Duration parseRetention(String text) {
    return Durations.checkRetention(Durations.parse(text));
  }

  /** Writes a duration in the largest unit that fits it exactly. */
  public static String formatDuration(Duration duration) {
    return Durations.format(duration);
  }

  /**
   * Returns a name if it follows the rules for groups and channels.
   *
   * @param kind what is named, such as "group", for the error message
   */
  public static String checkName(String kind, String name) {
    return Words.checkName(kind, name);
  }

  /** Returns a topic pattern with its words escaped, as it is declared on a broker. */
  public static String normalizePattern(String pattern) {
    return TopicPattern.parse(Placeholders.system().topic(pattern)).toString();
  }

  /** Returns the channel of a topic pattern. */
  public static String channelOf(String pattern) {
    return TopicPattern.parse(Placeholders.system().topic(pattern)).channel();
  }

  /**
   * Returns what is wrong with a filter for payloads of a shape, each starting with its place and a
   * colon.
   */
  public static List<String> filterProblems(String filter, Shape shape) {
    try {
      Filter.compile(Placeholders.system().filter(filter), shape);
      return List.of();
    } catch (FilterMistake e) {
      return e.problems();
    }
  }
}
