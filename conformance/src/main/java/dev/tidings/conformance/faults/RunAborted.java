package dev.tidings.conformance.faults;

/** A run that cannot go on. */
final class RunAborted extends RuntimeException {
  RunAborted(String reason) {
    super(reason);
  }
}
