package dev.tidings.contracts;

import java.util.regex.Pattern;

/**
 * One version of one contract, written {@code name:1.2}. A name is dotted words of
 * {@code [A-Za-z0-9_-]}.
 */
public record ContractId(String name, Version version) {
  private static final int MAX_NAME_LENGTH = 200;
  private static final Pattern NAME = Pattern.compile("[\\w-]+(?:\\.[\\w-]+)*");

  /** Refuses an illegal name with an {@link IllegalArgumentException}. */
  public ContractId {
    if (!isName(name)) {
      throw new IllegalArgumentException(Excerpt.quoted(name)
          + " is not a contract name: write dotted words of letters, digits, '_' and '-', "
          + MAX_NAME_LENGTH + " characters at most");
    }
  }

  /**
   * Reads {@code name:1.2}.
   *
   * @throws IllegalArgumentException for any other text
   */
  public static ContractId parse(String text) {
    int colon = text.indexOf(':');
    if (colon < 0) {
      throw new IllegalArgumentException(
          Excerpt.quoted(text) + " has no version: write NAME:VERSION, such as order.placed:1.0");
    }
    return new ContractId(text.substring(0, colon), Version.parse(text.substring(colon + 1)));
  }

  /** Whether a contract may have this name. */
  public static boolean isName(String text) {
    return text.length() <= MAX_NAME_LENGTH && NAME.matcher(text).matches();
  }

  @Override
  public String toString() {
    return name + ":" + version;
  }
}
