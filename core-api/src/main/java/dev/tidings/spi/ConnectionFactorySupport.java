package dev.tidings.spi;

/**
 * Optional: implemented by an {@link Adapter} that can find its broker from an application's own
 * connection factory, in place of a URL.
 */
public interface ConnectionFactorySupport {
  /**
   * Returns where and how a factory connects, to be passed to this adapter's {@link Adapter#open}.
   * It does not change the factory or use the network.
   *
   * @throws BrokerException if the factory is another broker's, or has a setting that cannot be
   *     honored
   */
  Endpoint endpointOf(Object connectionFactory) throws BrokerException;
}
