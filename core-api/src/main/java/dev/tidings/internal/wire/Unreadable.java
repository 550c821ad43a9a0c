package dev.tidings.internal.wire;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A body that is not the text or JSON that it has to be. */
public final class Unreadable extends RuntimeException {
  Unreadable(String reason, @Nullable Throwable cause) {
    super(reason, cause, false, false);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
