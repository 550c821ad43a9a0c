package dev.tidings.internal.wire;

import static java.util.Objects.requireNonNull;

/** A body that is not the text or JSON that it has to be. */
public final class Unreadable extends RuntimeException {
  Unreadable(String reason) {
    super(reason, null, false, false);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
