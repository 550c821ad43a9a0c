package dev.tidings.cli.shell;

/** How a command ends. */
public enum Exit {
  /** It is done, or the answer is yes. */
  YES(0),
  /** It was refused, or the answer is no. */
  NO(1),
  /** The call is wrong, or the input cannot be read. */
  WRONG_CALL(2),
  /** A broker or registry is out of reach. */
  UNREACHABLE(3);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  /** Gives {@link #YES} or {@link #NO}. */
  public static Exit of(boolean yes) {
    return yes ? YES : NO;
  }

  /** Gives the process's exit code. */
  public int code() {
    return code;
  }

  /** Gives the graver of the two. */
  public Exit and(Exit other) {
    return other.code > code ? other : this;
  }
}
