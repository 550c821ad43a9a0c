package dev.tidings.internal.settings;

import dev.tidings.spi.Group;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Durations as people write them: {@code 250ms}, {@code 30s}, {@code 2m}, {@code 1h}, {@code 7d}.
 */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?) *(ms|s|m|h|d)");
  private static final List<Map.Entry<String, Long>> UNITS = List.of(
      Map.entry("d", 86_400_000L),
      Map.entry("h", 3_600_000L),
      Map.entry("m", 60_000L),
      Map.entry("s", 1_000L),
      Map.entry("ms", 1L));
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  /**
   * Parses a duration above zero.
   *
   * @throws IllegalArgumentException with the forms allowed
   */
  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (parts.matches()) {
      long unit = UNITS.stream()
          .filter(u -> u.getKey().equals(parts.group(2)))
          .findFirst()
          .orElseThrow()
          .getValue();
      Duration duration = Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unit));
      if (!duration.isZero() && duration.compareTo(LONGEST) <= 0) {
        return duration;
      }
    }
    throw new IllegalArgumentException(
        "'" + text + "' is not a duration above zero, such as 250ms, 30s, 2m, 1h or 7d");
  }

  /** Parses a duration or {@code none}, which becomes a time longer than any process runs. */
  static Duration parseTimeout(String text) {
    try {
      return text.strip().equalsIgnoreCase("none") ? LONGEST : parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + "; for no limit, write none", e);
    }
  }

  /** Parses retry delays with commas between them, or {@code none}. */
  public static List<Duration> parseDelays(String text) {
    if (text.strip().equalsIgnoreCase("none")) {
      return List.of();
    }
    List<Duration> delays =
        Arrays.stream(text.split(",", -1)).map(Durations::parse).toList();
    if (delays.stream().anyMatch(delay -> delay.compareTo(Group.MAX_DELAY) > 0)) {
      throw new IllegalArgumentException("'" + text + "' has a retry delay over the limit of 24h");
    }
    return delays;
  }

  /** Gives back a retention that both brokers can keep to. */
  public static Duration checkRetention(Duration retention) {
    if (retention.getSeconds() < 1
        || retention.getNano() != 0
        || retention.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "a history is kept for whole seconds, from 1s to 100 years");
    }
    return retention;
  }

  /** Writes a duration in the largest unit that fits it exactly. */
  public static String format(Duration duration) {
    long millis = duration.toMillis();
    var unit =
        UNITS.stream().filter(u -> millis % u.getValue() == 0).findFirst().orElseThrow();
    return millis / unit.getValue() + unit.getKey();
  }
}
