package dev.tidings.conformance.faults;

/** What the publisher was told about a message. */
enum Outcome {
  OPEN,
  CONFIRMED,
  MAYBE_STORED,
  NOT_STORED,
  /** The publisher was killed before it was told. */
  ABANDONED
}
