package dev.tidings;

import org.jspecify.annotations.Nullable;

/** The broker is out of reach, or would not let this service in. */
public final class BrokerUnavailableException extends TidingsException {
  /** Makes one with its cause. */
  public BrokerUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
