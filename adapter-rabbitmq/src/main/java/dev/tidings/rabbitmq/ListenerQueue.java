package dev.tidings.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.TemporaryQueue;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;

/** The queue of a broadcast, which belongs to the connection that consumes it. */
final class ListenerQueue {
  final String name;
  private final Wire wire;
  private final TemporaryQueue source;

  ListenerQueue(Wire wire, TemporaryQueue source) {
    this.wire = wire;
    this.source = source;
    this.name = source.channel().objectName("@listener." + UUID.randomUUID());
  }

  void declare() throws BrokerException {
    call(amqp -> amqp.queueDeclare(name, false, true, false, Map.of("x-queue-type", "classic")));
    bind();
  }

  void bind() throws BrokerException {
    for (String key : keys()) {
      call(amqp -> amqp.queueBind(name, source.channel().address(), key));
    }
  }

  /**
   * If the queue went with its connection instead, the broker would reject the publishes that were
   * on their way to it, and every other queue would get those twice. The same happens if another
   * node of a cluster still routes to it, so the bindings go first.
   */
  void delete() {
    try {
      try {
        for (String key : keys()) {
          call(amqp -> amqp.queueUnbind(name, source.channel().address(), key));
        }
      } finally {
        call(amqp -> amqp.queueDelete(name));
      }
    } catch (BrokerException e) {
      // It goes with the connection.
    }
  }

  private Collection<String> keys() {
    return Layout.bindingKeys(source.channel(), source.patterns());
  }

  private void call(Control.Call<?> call) throws BrokerException {
    try {
      com.rabbitmq.client.Channel amqp = wire.channel();
      call.on(amqp);
      Wire.close(amqp);
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }
}
