package dev.tidings;

/** Thrown by a handler for a message that no retry can mend. It becomes a dead letter at once. */
public class DoNotRetryException extends RuntimeException {
  /** Makes one with the reason that the dead letter shows. */
  public DoNotRetryException(String reason) {
    super(reason);
  }

  /** Makes one with its cause. */
  public DoNotRetryException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
