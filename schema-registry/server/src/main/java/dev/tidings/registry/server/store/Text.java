package dev.tidings.registry.server.store;

/** Users' text on its way into the database. */
public final class Text {
  private static final int LONGEST_REASON = 2_000;

  private Text() {}

  /**
   * Gives a reason without the space around it.
   *
   * @throws IllegalArgumentException if it is blank or too long
   */
  public static String reason(String what, String reason) {
    if (reason.isBlank() || reason.length() > LONGEST_REASON) {
      throw new IllegalArgumentException(
          what + " needs a reason, of 1 to " + LONGEST_REASON + " characters");
    }
    return reason.strip();
  }

  /** Cuts a text to a number of characters. */
  public static String shorten(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…";
  }

  /** PostgreSQL has no way to store U+0000. */
  static String storable(String text) {
    return text.replace('\0', '\uFFFD');
  }
}
