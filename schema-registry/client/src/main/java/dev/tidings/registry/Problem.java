package dev.tidings.registry;

import dev.tidings.contracts.ContractId;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One thing that the registry objects to, or warns of.
 *
 * @param kind what sort of thing it is
 * @param blocking whether it makes the answer no; if not, it is a warning
 * @param message all of it, for people, the witness included; may have several lines
 * @param contract the version concerned
 * @param service the service that would break, or else the other service concerned
 * @param environment where that service runs
 * @param witness a message that the writer may send and the reader refuses
 */
public record Problem(
    Kind kind,
    boolean blocking,
    String message,
    @Nullable ContractId contract,
    @Nullable String service,
    @Nullable String environment,
    @Nullable JsonNode witness) {

  /** The sorts of problem. */
  public enum Kind {
    /** A reader refuses what a writer may send, or a field seems to be renamed. */
    INCOMPATIBLE,
    /** Compatibility could be neither proved nor disproved. */
    UNDECIDED,
    /** A subscriber would get a major version that it has no handler or upcaster for. */
    NO_UPCASTER,
    /** A schema is not the one that is registered under its version. */
    DIFFERS,
    /** A contract's settings would let more through than before. */
    RELAXED,
    /** A keyword seems to be a mistake. */
    SUSPECT_KEYWORD,
    /** A version is not registered. */
    UNREGISTERED,
    /** A version is deprecated. */
    DEPRECATED,
    /** A version is retired. */
    RETIRED,
    /** A version must be deprecated first. */
    NOT_DEPRECATED,
    /** A service still depends on a version. */
    IN_USE,
    /** Nobody publishes what a handler subscribes to. */
    NO_PUBLISHER,
    /** Two services have a group of one name. */
    SHARED_GROUP,
    /** No service has reported from the environment. */
    UNKNOWN_ENVIRONMENT
  }

  /** A problem that blocks. */
  public static Problem error(Kind kind, @Nullable ContractId contract, String message) {
    return new Problem(kind, true, message, contract, null, null, null);
  }

  /** A problem that does not block. */
  public static Problem warning(Kind kind, @Nullable ContractId contract, String message) {
    return error(kind, contract, message).asWarning();
  }

  /** The same, not blocking. */
  public Problem asWarning() {
    return new Problem(kind, false, message, contract, service, environment, witness);
  }

  /** The same, naming a service. */
  public Problem concerning(String service, @Nullable String environment) {
    return new Problem(kind, blocking, message, contract, service, environment, witness);
  }

  /** The same, with a witness. */
  public Problem shownBy(@Nullable JsonNode witness) {
    return new Problem(kind, blocking, message, contract, service, environment, witness);
  }

  /** The message, after {@code error:} or {@code warning:}. */
  @Override
  public String toString() {
    return (blocking ? "error: " : "warning: ") + message;
  }
}
