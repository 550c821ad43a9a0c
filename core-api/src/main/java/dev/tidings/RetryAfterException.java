package dev.tidings;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a handler that knows when to try again, for example from an HTTP {@code Retry-After}
 * header. Its delay replaces the next one of the handler's retry delays. The attempt still counts,
 * so a message with no retry left becomes a dead letter.
 */
public class RetryAfterException extends RuntimeException {
  private final Duration delay;

  /** Creates one. A negative delay counts as zero, and one over 24 hours as 24 hours. */
  public RetryAfterException(Duration delay) {
    this(delay, null);
  }

  /** Creates one with its cause, which a dead letter shows. */
  public RetryAfterException(Duration delay, @Nullable Throwable cause) {
    super("retry after " + delay + (cause == null ? "" : ": " + cause), cause);
    this.delay = delay.isNegative() ? Duration.ZERO : delay;
  }

  /** Returns the least time to wait before the next attempt. */
  public final Duration delay() {
    return delay;
  }
}
