package dev.tidings.cli.shell;

import dev.tidings.tooling.Syntax;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Moments as people type them. */
public final class Times {
  /** The forms, for an option's description. */
  public static final String FORMS =
      "2030-01-31T09:30:00+01:00, 2030-01-31 (UTC unless it has an offset), or 2h for two hours ago";

  private Times() {}

  /**
   * Reads an ISO time or date, {@code now}, or a duration before now. Without an offset it is UTC,
   * as are the times that commands print.
   *
   * @throws IllegalArgumentException with the forms allowed
   */
  public static Instant parse(String text, Instant now) {
    String plain = text.strip().toUpperCase(Locale.ROOT);
    try {
      if (plain.equals("NOW")) {
        return now;
      }
      if (!plain.contains("-")) {
        return now.minus(Syntax.parseDuration(plain.replaceFirst(" *AGO$", "")));
      }
      if (!plain.contains(":")) {
        return LocalDate.parse(plain).atStartOfDay().toInstant(ZoneOffset.UTC);
      }
      TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
          plain.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.toInstant(ZoneOffset.UTC)
          : Instant.from(time);
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new IllegalArgumentException("'" + text + "' is not a time; write " + FORMS, e);
    }
  }

  /** Reads an ISO date. */
  public static LocalDate parseDate(String text) {
    try {
      return LocalDate.parse(text.strip());
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("'" + text + "' is not a date such as 2030-12-31", e);
    }
  }

  /** Refuses a {@code --from} and a {@code --to} that leave no time between them. */
  public static void checkRange(@Nullable Instant from, @Nullable Instant to) {
    if (from != null && to != null && !from.isBefore(to)) {
      throw Refusal.wrongCall("--from (" + from + ") is not before --to (" + to + ")");
    }
  }
}
