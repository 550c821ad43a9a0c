package dev.tidings.spi;

import java.util.function.Consumer;

/** A broker, or a cluster of them, that can be connected to again and again. */
public interface Broker extends AutoCloseable {
  /** Returns what OpenTelemetry calls this kind of broker, such as {@code rabbitmq}. */
  String system();

  /** Returns the prefix of CloudEvents headers that this broker's other clients expect. */
  String attributePrefix();

  /**
   * Connects to one host. Blocks, for seconds at most.
   *
   * @param host one of {@link Endpoint#hosts()}
   * @param lost told, on any thread and maybe more than once, when the connection breaks or falls
   *     silent
   */
  Connection connect(Endpoint.Host host, Consumer<BrokerException> lost) throws BrokerException;

  /**
   * Gives all that {@link Connection#declare} and the group's retries would create, in the broker's
   * own format.
   */
  String definitions(Group group);

  /** Frees what the connections shared. They are closed by now. */
  @Override
  void close();
}
