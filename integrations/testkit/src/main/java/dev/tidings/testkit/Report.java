package dev.tidings.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.DeadLetter;
import java.util.List;
import java.util.stream.Collectors;

/** The parts of a failure's message. */
final class Report {
  private static final int MOST_LINES = 20;
  private static final int LONGEST_LINE = 1000;

  private Report() {}

  /** Gives a titled list, or nothing if it is empty. */
  static String section(String title, List<?> items) {
    return items.isEmpty() ? "" : "\n" + title + ":" + lines(items);
  }

  static String lines(List<?> items) {
    return items.stream()
            .limit(MOST_LINES)
            .map(item -> item instanceof DeadLetter letter ? describe(letter) : item.toString())
            .map(line ->
                line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line)
            .map(line -> "\n  " + line)
            .collect(Collectors.joining())
        + (items.size() > MOST_LINES ? "\n  and " + (items.size() - MOST_LINES) + " more" : "");
  }

  private static String describe(DeadLetter letter) {
    return letter.topic() + ", after " + letter.attempts() + " attempt(s)"
        + (letter.handler() == null ? "" : " by " + letter.handler()) + ": "
        + (letter.reason().contains(letter.cause()) ? "" : letter.cause() + ": ") + letter.reason()
        + "; the body is " + new String(letter.body(), UTF_8);
  }
}
