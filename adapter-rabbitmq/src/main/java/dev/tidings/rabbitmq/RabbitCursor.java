package dev.tidings.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a queue by holding its messages unacknowledged. Closing gives them back, in their order.
 *
 * <p>A consumer holds only so many, so another is added whenever all are full.
 */
final class RabbitCursor implements Cursor {
  static final int PREFETCH = 1000;
  private static final Duration QUIET = Duration.ofSeconds(2);

  private final Wire wire;
  private final com.rabbitmq.client.Channel channel;
  private final String queue;
  private final DeliveryBuffer buffer = new DeliveryBuffer();

  private final List<String> tags = new ArrayList<>();
  private long left;

  /** How many more messages the consumers will be sent. */
  private int credit;

  RabbitCursor(Wire wire, String queue, long count) throws BrokerException {
    this.wire = wire;
    this.queue = queue;
    this.left = count;
    try {
      channel = wire.channel();
    } catch (IOException | ShutdownSignalException e) {
      wire.close();
      throw Errors.of(e);
    }
  }

  @Override
  public List<Received> next(int most) throws BrokerException {
    List<Received> page = new ArrayList<>();
    long bytes = 0;
    try {
      while (left > 0 && page.size() < most && bytes < DeliveryBuffer.MOST_BYTES) {
        if (credit == 0) {
          // The first few show how large the messages are.
          credit = tags.isEmpty() ? 16 : buffer.fitting(PREFETCH);
          channel.basicQos(credit);
          tags.add(channel.basicConsume(
              queue, false, (tag, delivery) -> buffer.add(delivery), tag -> {}));
        }
        Received next = buffer.poll(QUIET);
        if (next != null) {
          page.add(next);
          bytes += next.message().body().size();
          credit--;
          left--;
        } else if (Control.count(channel, queue).getMessageCount() == 0 && buffer.isEmpty()) {
          throw BrokerException.refused(
              left + " messages of " + queue
                  + " were taken by someone else during the reading; try again",
              null);
        }
      }
      return page;
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  @Override
  public void remove(List<Received> messages) throws BrokerException {
    try {
      for (Received message : messages) {
        channel.basicAck((Long) message.tag(), false);
        credit++;
      }
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    }
  }

  @Override
  public void close() {
    buffer.close();
    // A busy channel keeps acknowledgements back, and drops them if it closes. Cancelling sends
    // them.
    wire.close(channel, () -> {
      for (String tag : tags) {
        channel.basicCancel(tag);
      }
    });
  }
}
