package dev.tidings.cli.shell;

/** Ends a command with a message for the user. */
public final class Refusal extends RuntimeException {
  private final Exit exit;

  /** Makes one with any exit code. */
  public Refusal(Exit exit, String message) {
    super(message);
    this.exit = exit;
  }

  /** Makes one for a wrong call or unreadable input. */
  public static Refusal wrongCall(String message) {
    return new Refusal(Exit.WRONG_CALL, message);
  }

  Exit exit() {
    return exit;
  }
}
