package dev.tidings.contracts;

/** What a new version of a contract must keep working, against every other version of its major. */
public enum Mode {
  /** Both {@link #BACKWARD} and {@link #FORWARD}. */
  FULL,
  /** The new reader accepts all that an old writer can send. */
  BACKWARD,
  /** An old reader accepts all that the new writer can send. */
  FORWARD,
  /** Nothing is checked. */
  NONE
}
