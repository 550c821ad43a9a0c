package dev.tidings.registry.server.console;

import dev.tidings.registry.Role;
import dev.tidings.registry.server.access.Caller;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What every page knows.
 *
 * @param caller who is looking; null before they sign in
 */
public record Frame(@Nullable Caller caller, Instant now) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Whether to offer changes. */
  public boolean mayWrite() {
    return caller != null && caller.role().includes(Role.WRITE);
  }

  /** Such as "3 hours ago". */
  public String ago(Instant time) {
    long minutes = Duration.between(time, now).toMinutes();
    if (minutes < 1) {
      return "just now";
    }
    return (minutes < 60
            ? count(minutes, "minute")
            : minutes < 48 * 60 ? count(minutes / 60, "hour") : count(minutes / 60 / 24, "day"))
        + " ago";
  }

  /** A time, to the minute. */
  public static String exact(Instant time) {
    return TIME.format(time);
  }

  /** Such as "1 service" or "1,200 services". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
