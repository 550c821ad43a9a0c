package dev.tidings.internal.publish.machine;

/** One message in a {@link SendMachine}. The driver adds the message and its future. */
public class Entry {
  /** What the present sender has said of it. */
  enum Answer {
    NONE,
    CONFIRMED,
    /** For good. */
    REFUSED,
    /** It is to be sent again. */
    REJECTED
  }

  final long bytes;
  final long deadline;
  Answer answer = Answer.NONE;
  long answeredAt;

  /** How often a sender has been given it. */
  int writes;

  /** How often it has gone back because of a rejection. */
  int resends;

  /** Whether its publisher has the outcome. */
  boolean reported;

  /** Whether an earlier message has been written again, so that this one must follow it. */
  boolean mustFollow;

  /** Creates one of about this size in memory. */
  protected Entry(long bytes, long deadline) {
    this.bytes = bytes;
    this.deadline = deadline;
  }

  /** Returns how often it has been written. If never, no subscriber will see it. */
  public final int writes() {
    return writes;
  }
}
