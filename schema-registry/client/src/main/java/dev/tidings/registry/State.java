package dev.tidings.registry;

import java.util.Locale;

/** Where a version stands in its life. */
public enum State {
  /** It may be used. */
  ACTIVE,
  /** It still works, and its users are asked to move on. */
  DEPRECATED,
  /** It may no longer be published. Its schema stays, so that old messages can be read. */
  RETIRED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
