package dev.tidings.internal.simulation;

/** A published message, and all that has happened to it. */
final class Event {
  /** What a handler does with it. */
  enum Kind {
    HEALTHY,
    /** No handler wants it. */
    SKIPPED,
    /** It takes up to a minute. */
    SLOW,
    /** Its first attempt fails. */
    FLAKY,
    /** Every attempt fails. */
    BAD,
    /** It fails, and is never retried. */
    HOPELESS,
    /** It kills the process. */
    KILLER,
    /** Its first attempt hangs until it is interrupted. */
    HANGING,
    /** Its first attempt hangs for a while past its interrupt. */
    DEAF,
    /** Every attempt hangs until it is interrupted. */
    ENDLESS,
    /** It runs out of memory unless it has the process to itself. */
    HUNGRY
  }

  final int number;
  final int channel;
  final String key;
  final Kind kind;
  long publishedAt;
  boolean confirmed;
  boolean failed;
  boolean parked;
  boolean stored;
  int starts;
  int successes;

  /** How many copies of it the broker has for the group. */
  int copies;

  Event(int number, int channel, String key, Kind kind) {
    this.number = number;
    this.channel = channel;
    this.key = key;
    this.kind = kind;
  }

  boolean isSettled() {
    return successes > 0 || parked;
  }

  @Override
  public String toString() {
    return "message " + number + " (" + kind + ", key " + key + ")";
  }
}
