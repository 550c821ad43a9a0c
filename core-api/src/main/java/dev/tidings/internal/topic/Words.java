package dev.tidings.internal.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** The rules for the words of topics, and for the names of channels and groups. */
public final class Words {
  /** The longest topic or pattern in UTF-8, which is what a RabbitMQ routing key holds. */
  static final int MAX_BYTES = 255;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,80}");
  private static final Pattern ESCAPE = Pattern.compile("%(2[35AE]|7[BD]|[01][0-9A-F])");
  private static final String EMPTY = "%--";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Words() {}

  /**
   * Turns any text into exactly one word that is no wildcard. Different texts give different words.
   */
  public static String escape(String text) {
    return text.isEmpty() ? EMPTY : escape(text, false);
  }

  /** Gives the word that a user wrote, which may hold escapes already, as it travels. */
  static String normalize(String word) {
    return word.equals(EMPTY) ? word : escape(word, true);
  }

  private static String escape(String text, boolean keepEscapes) {
    StringBuilder word = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean special =
          c < ' ' || c == '.' || c == '*' || c == '#' || c == '{' || c == '}' || c == '%';
      if (special
          && !(keepEscapes && ESCAPE.matcher(text).region(i, text.length()).lookingAt())) {
        word.append('%').append(HEX.toHexDigits((byte) c));
      } else {
        word.append(c);
      }
    }
    return word.toString();
  }

  /**
   * Gives back a legal name.
   *
   * @param kind what is named, such as "group"
   * @throws IllegalArgumentException with the nearest legal name
   */
  public static String checkName(String kind, String name) {
    if (NAME.matcher(name).matches()) {
      return name;
    }
    String nearest = name.strip().replaceAll("[^A-Za-z0-9_-]+", "-");
    throw new IllegalArgumentException("'" + name + "' is not a legal " + kind
        + " name, which is 1 to 80 of A-Z, a-z, 0-9, '_' and '-'"
        + (NAME.matcher(nearest).matches() ? "; did you mean '" + nearest + "'?" : ""));
  }

  /** Gives the channel of a topic or pattern, from its first word. */
  static String channel(String text, String firstWord) {
    if (firstWord.equals("*") || firstWord.equals("#") || firstWord.contains("{")) {
      throw new IllegalArgumentException(
          "the first word of '" + text + "' is the channel, and cannot be a wildcard or a field");
    }
    return checkName("channel", firstWord);
  }

  /** Gives back a topic or pattern that is short enough. */
  static String checkLength(String topic) {
    if (!fits(topic)) {
      throw new IllegalArgumentException("the topic '" + topic.substring(0, 60)
          + "...' is over the limit of " + MAX_BYTES + " bytes");
    }
    return topic;
  }

  static boolean fits(String topic) {
    return topic.length() * 3 <= MAX_BYTES || topic.getBytes(UTF_8).length <= MAX_BYTES;
  }
}
