package dev.tidings.contracts;

/**
 * Ends a validation that would take too long. It is not a failed keyword, which {@code not} would
 * turn into a pass.
 */
final class TooCostly extends RuntimeException {
  TooCostly(String message) {
    super(message, null, false, false);
  }
}
