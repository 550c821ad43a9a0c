package dev.tidings.conformance.faults;

/** The two groups of every run. */
enum Group {
  PLAIN,
  ORDERED;

  /** Returns the group's name on the broker. */
  String id() {
    return RunOptions.word(this);
  }
}
