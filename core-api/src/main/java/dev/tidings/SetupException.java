package dev.tidings;

import java.util.Collection;
import java.util.List;

/** Every mistake found in settings, annotations, payload classes and schemas, at once. */
public final class SetupException extends TidingsException {
  private final List<String> problems;

  /** Makes one from at least one problem. */
  public SetupException(Collection<String> problems) {
    super(
        problems.size() == 1
            ? problems.iterator().next()
            : problems.size() + " problems:\n- " + String.join("\n- ", problems));
    this.problems = List.copyOf(problems);
  }

  /** Gives the mistakes, each with its place. */
  public List<String> problems() {
    return problems;
  }
}
