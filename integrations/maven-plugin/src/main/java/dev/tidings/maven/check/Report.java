package dev.tidings.maven.check;

import dev.tidings.contracts.ContractException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers what the checks find, so that one build shows it all. */
public final class Report {
  private final Set<String> errors = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** Notes something that fails the build. */
  public void error(String error) {
    errors.add(error);
  }

  /** Notes something that does not. */
  public void warn(String warning) {
    warnings.add(warning);
  }

  /** Runs a step, and notes why if it cannot load a contract. */
  void attempt(Runnable step) {
    try {
      step.run();
    } catch (ContractException e) {
      errors.addAll(e.problems());
    }
  }

  /** Gives the errors, each once. */
  public List<String> errors() {
    return List.copyOf(errors);
  }

  /** Gives the warnings, each once. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Throws {@link ContractException} if there are errors. */
  public void throwIfAny() {
    if (!errors.isEmpty()) {
      throw new ContractException(errors);
    }
  }
}
