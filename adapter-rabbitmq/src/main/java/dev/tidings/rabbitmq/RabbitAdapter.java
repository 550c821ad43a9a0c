package dev.tidings.rabbitmq;

import dev.tidings.spi.Adapter;
import dev.tidings.spi.Broker;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Endpoint;
import java.util.Set;

/** Serves {@code amqp://} and {@code amqps://} URLs. Tidings finds it on the class path. */
public final class RabbitAdapter implements Adapter {
  /** Makes one. */
  public RabbitAdapter() {}

  @Override
  public Set<String> schemes() {
    return Set.of("amqp", "amqps");
  }

  @Override
  public Broker open(Endpoint endpoint) throws BrokerException {
    return new RabbitBroker(endpoint);
  }
}
