package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Endpoint;

/** Opens connections to a broker. */
interface Dialer {
  /** Opens one, whose sends the broker confirms if it is {@code confirming}. */
  JmsConnection dial(Endpoint.Host host, boolean confirming) throws BrokerException;

  default void close() {}
}
