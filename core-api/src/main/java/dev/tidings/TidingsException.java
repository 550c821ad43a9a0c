package dev.tidings;

import org.jspecify.annotations.Nullable;

/** The root of what Tidings throws. */
public class TidingsException extends RuntimeException {
  /** Makes one with no cause. */
  public TidingsException(String message) {
    super(message);
  }

  /** Makes one with its cause. */
  public TidingsException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
