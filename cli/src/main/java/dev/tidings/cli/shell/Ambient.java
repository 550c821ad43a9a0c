package dev.tidings.cli.shell;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings that a command gets from around it, which outrank the command line's own defaults.
 */
public final class Ambient {
  private Ambient() {}

  /**
   * Gives the system property or else the environment variable of a key such as {@code broker.url}.
   */
  public static Optional<String> setting(String key) {
    String variable = "TIDINGS_" + key.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
    return Stream.of(System.getProperty("tidings." + key), System.getenv(variable))
        .filter(value -> value != null && !value.isBlank())
        .map(String::strip)
        .findFirst();
  }
}
