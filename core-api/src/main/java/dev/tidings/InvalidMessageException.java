package dev.tidings;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Violation;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A message was refused before anything was sent: it breaks its contract or a limit. */
public final class InvalidMessageException extends TidingsException {
  private final List<Violation> violations;

  /** Makes one for a broken limit, or a payload that cannot be written. */
  public InvalidMessageException(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.violations = List.of();
  }

  /** Makes one for a payload that breaks a contract. */
  public InvalidMessageException(ContractId contract, List<Violation> violations) {
    super("The payload breaks " + contract + ": "
        + violations.stream().map(Violation::toString).collect(Collectors.joining("; ")));
    this.violations = List.copyOf(violations);
  }

  /** Gives the JSON path, rule and value of each breach of the contract. */
  public List<Violation> violations() {
    return violations;
  }
}
