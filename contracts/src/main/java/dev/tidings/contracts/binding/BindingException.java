package dev.tidings.contracts.binding;

import org.jspecify.annotations.Nullable;

/** A tree does not fit a class, or an object cannot be made a tree. */
public final class BindingException extends RuntimeException {
  private final String path;

  BindingException(String path, String problem, @Nullable Throwable cause) {
    super(path + ": " + problem, cause);
    this.path = path;
  }

  /** Where in the message, such as {@code $.items[0].quantity}. */
  public String path() {
    return path;
  }
}
