package dev.tidings.internal.topic;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dotted words, where {@code *} is any one word and a last {@code #} any number of them. */
public final class TopicPattern {
  private final List<String> words;
  private final String text;

  private TopicPattern(List<String> words) {
    this.words = words;
    this.text = Words.checkLength(String.join(".", words));
  }

  /**
   * Parses a pattern.
   *
   * @throws IllegalArgumentException with the right spelling, where there is one
   */
  public static TopicPattern parse(String text) {
    String[] given = text.split("\\.", -1);
    List<String> words = new ArrayList<>();
    for (int i = 0; i < given.length; i++) {
      String word = given[i];
      String problem = problem(word, i == given.length - 1);
      if (problem != null) {
        throw new IllegalArgumentException("in the pattern '" + text + "', " + problem);
      }
      boolean wildcard = word.equals("*") || word.equals("#");
      words.add(i == 0 ? Words.channel(text, word) : wildcard ? word : Words.normalize(word));
    }
    return new TopicPattern(List.copyOf(words));
  }

  private static @Nullable String problem(String word, boolean last) {
    if (word.isEmpty()) {
      return "a word is empty";
    }
    if (word.equals("#") && !last) {
      return "'#' may only be the last word; '*' stands for one word anywhere";
    }
    if (word.contains("{") || word.contains("}")) {
      return "'" + word + "' looks like a field, which only a publisher has; write '*'";
    }
    if (word.length() > 1 && (word.contains("*") || word.contains("#"))) {
      String stem = word.replaceAll("[*#]", "");
      return "'" + word + "' is no wildcard, since a wildcard is a whole word; write "
          + (stem.isEmpty()
              ? "'*' or '#'"
              : "'" + stem + ".*' for one more word or '" + stem + ".#' for any number");
    }
    return null;
  }

  /** Gives the first word. */
  public String channel() {
    return words.get(0);
  }

  /** Whether a topic, as it travels, is one of this pattern's. */
  public boolean matches(String topic) {
    int start = 0;
    for (String word : words) {
      if (word.equals("#")) {
        return true;
      }
      if (start > topic.length()) {
        return false;
      }
      int dot = topic.indexOf('.', start);
      int end = dot < 0 ? topic.length() : dot;
      if (!word.equals("*") && !(end - start == word.length() && topic.startsWith(word, start))) {
        return false;
      }
      start = end + 1;
    }
    return start > topic.length();
  }

  /** Gives the pattern as it is declared on a broker. */
  @Override
  public String toString() {
    return text;
  }
}
