package dev.tidings.cli.shell;

/** Small pieces of English. */
public final class Words {
  private Words() {}

  /** Gives {@code 1 message} or {@code 2 messages}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
