package dev.tidings.manifest;

import dev.tidings.contracts.ContractId;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Tells a registry about a running service. Found by {@link java.util.ServiceLoader} when
 * {@code registry.url} is set.
 */
public interface Reporter {
  /**
   * Starts reporting in the background. Neither this nor anything on the result may block or throw.
   */
  Reporting start(Service service);

  /** The running service, as a reporter sees it. Threads may share it. */
  interface Service {
    /** Gives the setting {@code registry.url}. */
    URI registry();

    /** Gives the setting {@code registry.token}. */
    @Nullable
    String token();

    /** Gives the setting {@code environment}. */
    String environment();

    /** Gives what it has registered so far. */
    Manifest manifest();

    /**
     * Passes on something that the registry says of a version in use. Saying it again logs nothing
     * more.
     */
    void notice(ContractId contract, Notice kind, String details);
  }

  /** What the registry can say of a version that a service uses. */
  enum Notice {
    /** It is deprecated. */
    DEPRECATED,
    /** It is retired. */
    RETIRED,
    /** The service's schema is not the registered one. */
    DIFFERS
  }

  /** Reporting that has started. */
  interface Reporting extends AutoCloseable {
    /** Learns that the manifest has grown. */
    void changed();

    @Override
    void close();
  }
}
