package dev.tidings.micrometer;

import org.jspecify.annotations.Nullable;

/** The tag values that meters and spans share. */
final class Names {
  private Names() {}

  /** The brackets keep a broadcast apart from a group that is named so. */
  static String group(@Nullable String group) {
    return group != null ? group : "(broadcast)";
  }
}
