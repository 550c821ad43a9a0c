package dev.tidings.spi;

import java.util.Set;

/** The entry to an adapter, found by {@link java.util.ServiceLoader}. */
public interface Adapter {
  /** Gives the URL schemes that it serves, in lower case. */
  Set<String> schemes();

  /**
   * Checks an endpoint and prepares to connect to it, without using the network.
   *
   * @throws BrokerException if the endpoint makes no sense for this broker
   */
  Broker open(Endpoint endpoint) throws BrokerException;
}
