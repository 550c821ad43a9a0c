package dev.tidings;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Violation;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A message was refused before anything was sent: it breaks its contract or a limit, or an
 * {@link Extension} refused it.
 */
public final class InvalidMessageException extends TidingsException {
  private final List<Violation> violations;

  /** Makes one for a broken limit, a payload that cannot be written, or a refusal. */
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
