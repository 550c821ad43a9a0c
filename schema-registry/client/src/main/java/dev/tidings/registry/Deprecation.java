package dev.tidings.registry;

import dev.tidings.contracts.ContractId;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Why a version is on its way out.
 *
 * @param reason what its users are told
 * @param successor the registered version to use instead
 * @param sunset the day by which its users should have moved on
 */
public record Deprecation(
    String reason, @Nullable ContractId successor, @Nullable LocalDate sunset) {
  /** All of it in one line. */
  public String describe() {
    String rest = (successor == null ? "" : "; use " + successor)
        + (sunset == null ? "" : "; sunset on " + sunset);
    return (rest.isEmpty() ? reason : reason.replaceFirst("\\.$", "")).replaceAll("\\s+", " ")
        + rest;
  }
}
