package dev.tidings.contracts.compatibility;

import java.util.Locale;

/** Whether a reader accepts all that a writer may send. */
public enum Verdict {
  /** It is proved that it does. */
  COMPATIBLE,
  /** It does not: the finding holds a message that shows it. */
  INCOMPATIBLE,
  /** Neither could be shown. This blocks a change, as {@link #INCOMPATIBLE} does. */
  UNKNOWN;

  /** The name in lower case, as reports spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
