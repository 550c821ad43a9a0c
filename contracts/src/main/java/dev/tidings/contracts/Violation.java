package dev.tidings.contracts;

import java.util.regex.Pattern;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * One way in which a message breaks its contract.
 *
 * @param path where, such as {@code $.items[0].sku}
 * @param rule the schema's keyword, or {@code declared} for the writer's rule
 * @param value the value as JSON, cut short if it is long; {@code absent} for a missing property
 * @param message what is wrong, in English
 */
public record Violation(String path, String rule, String value, String message) {
  /** The most violations that one validation reports. */
  public static final int LIMIT = 20;

  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_$@][\\p{L}\\p{N}_$@-]{0,79}");

  /**
   * The path of a property of the object at {@code parent}: {@code $.a.name}, or {@code $.a["odd
   * name"]}.
   */
  public static String pathOf(String parent, String property) {
    return PLAIN_NAME.matcher(property).matches()
        ? parent + "." + property
        : parent + "[" + Excerpt.of(JsonNodeFactory.instance.stringNode(property)) + "]";
  }

  /**
   * Returns the path, the message and the rule. It leaves out the value, so it is fit for a log.
   */
  @Override
  public String toString() {
    return path + ": " + message + " (rule: " + rule + ")";
  }
}
