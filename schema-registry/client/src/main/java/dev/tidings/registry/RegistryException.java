package dev.tidings.registry;

import dev.tidings.TidingsException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call to the registry failed. The three subclasses tell a no from a mistake and from silence.
 */
public abstract sealed class RegistryException extends TidingsException {
  private RegistryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** The registry understood, and said no. Nothing changed. The message holds every problem. */
  public static final class Refused extends RegistryException {
    private final String summary;
    private final List<Problem> problems;

    /** Makes one. */
    public Refused(String summary, List<Problem> problems) {
      super(
          summary + problems.stream().map(problem -> "\n" + problem).collect(Collectors.joining()),
          null);
      this.summary = summary;
      this.problems = List.copyOf(problems);
    }

    /** What was refused, in one line. */
    public String summary() {
      return summary;
    }

    /** Why. */
    public List<Problem> problems() {
      return problems;
    }
  }

  /**
   * The call was wrong: bad input, an unknown name, or a token that is missing or allows too
   * little.
   */
  public static final class WrongCall extends RegistryException {
    private final int status;

    /** Makes one. */
    public WrongCall(int status, String message) {
      super(message, null);
      this.status = status;
    }

    /** The HTTP status, such as 404 for an unknown name. */
    public int status() {
      return status;
    }
  }

  /**
   * No registry answered in time, or it failed. A change may have been made; it is safe to repeat.
   */
  public static final class Unreachable extends RegistryException {
    /** Makes one. */
    public Unreachable(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }
}
