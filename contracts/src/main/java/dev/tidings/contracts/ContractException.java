package dev.tidings.contracts;

import java.util.Collection;
import java.util.List;

/** A contract is missing or its files are wrong. */
public final class ContractException extends RuntimeException {
  private final List<String> problems;

  /** An exception with one problem. */
  public ContractException(String problem) {
    this(List.of(problem));
  }

  /** An exception with several problems, which its message lists one a line. */
  public ContractException(Collection<String> problems) {
    super(String.join("\n", problems));
    this.problems = List.copyOf(problems);
  }

  /** Each mistake, with its file and place. */
  public List<String> problems() {
    return problems;
  }
}
