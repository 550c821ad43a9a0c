package dev.tidings.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.TemporaryQueue;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;

/** The queue of a broadcast, which belongs to the connection that consumes it. */
final class ListenerQueue {
  private final Wire wire;
  private final boolean ownsWire;
  private String name = "";

  ListenerQueue(Wire wire, boolean ownsWire) {
    this.wire = wire;
    this.ownsWire = ownsWire;
  }

  /** Creates it, and returns its name. */
  String declare(TemporaryQueue queue) throws BrokerException {
    name = queue.channel().objectName("@listener." + UUID.randomUUID());
    try {
      com.rabbitmq.client.Channel amqp = wire.channel();
      amqp.queueDeclare(name, false, true, false, Map.of("x-queue-type", "classic"));
      for (String key : Layout.bindingKeys(queue.channel(), queue.patterns())) {
        amqp.queueBind(name, queue.channel().address(), key);
      }
      Wire.close(amqp);
      return name;
    } catch (IOException | ShutdownSignalException e) {
      delete();
      throw Errors.of(e);
    }
  }

  /**
   * If the queue went with its connection instead, the broker would reject the publishes that were
   * on their way to it, and every other queue would get those twice.
   */
  void delete() {
    try {
      com.rabbitmq.client.Channel amqp = wire.channel();
      amqp.queueDelete(name);
      Wire.close(amqp);
    } catch (IOException | ShutdownSignalException e) {
      // It goes with the connection.
    }
    if (ownsWire) {
      wire.close();
    }
  }
}
