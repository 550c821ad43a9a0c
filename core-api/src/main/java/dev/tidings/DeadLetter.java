package dev.tidings;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message that a group could not handle, kept whole. */
public interface DeadLetter extends Metadata {
  /** The original bytes. */
  byte[] body();

  /** The payload alone. It differs from the body if its producer put an envelope round it. */
  byte[] payload();

  /**
   * The kind of failure: the class name of the handler's exception, or {@code invalid},
   * {@code unreadable}, {@code too-large}, {@code unknown-version}, {@code unclaimed} or
   * {@code delivery-limit}.
   */
  String cause();

  /** What went wrong, in words. */
  String reason();

  /** The handler that failed. Null if the message reached none. */
  @Nullable
  String handler();

  /** The start of the exception's stack trace, if a handler threw. */
  @Nullable
  String stackTrace();

  /** How many times the group tried. */
  int attempts();

  /** When it was parked. Null if the broker parked it by its own delivery limit. */
  @Nullable
  Instant failedAt();
}
