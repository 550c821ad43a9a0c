package dev.tidings.registry;

import dev.tidings.contracts.ContractId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a service uses a version.
 *
 * @param contract the version
 * @param service the service's name
 * @param environment where it runs
 * @param kind what it does with the version
 * @param topic the topic or pattern; null for an upcaster
 * @param group the handler's group; null for a broadcast, and for what is no handler
 * @param where the handler's filter
 * @param running whether an instance that uses it is reporting now
 * @param lastSeen when one last reported
 */
public record Usage(
    ContractId contract,
    String service,
    String environment,
    Kind kind,
    @Nullable String topic,
    @Nullable String group,
    @Nullable String where,
    boolean running,
    Instant lastSeen) {

  /** What a service does with a version. */
  public enum Kind {
    /** It sends it. */
    PUBLISHES,
    /** A handler reads it. */
    SUBSCRIBES,
    /** An upcaster turns it into a later version. */
    UPCASTS,
    /** A handler that takes any contract listens on a topic where it is published. */
    OBSERVES;

    /** Whether this use keeps the version from being retired. */
    public boolean isDependency() {
      return this == PUBLISHES || this == SUBSCRIBES;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The use in one line, such as {@code billing (prod) subscribes to order.placed:1.0 on order.#}.
   */
  public String describe() {
    return service + " (" + environment + ") " + kind + (kind == Kind.SUBSCRIBES ? " to " : " ")
        + contract
        + (topic == null ? "" : " on " + topic) + (group == null ? "" : " in the group " + group)
        + (running ? "" : ", last seen " + lastSeen.truncatedTo(ChronoUnit.SECONDS));
  }
}
