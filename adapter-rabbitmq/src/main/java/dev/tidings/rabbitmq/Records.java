package dev.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a record as a queue with one message for each entry. The queue has a single active
 * consumer, so readers take turns, and each reads up to a mark of its own and then gives the
 * entries back.
 */
final class Records {
  private static final String ENTRY = "tidings_entry";
  private static final String END = "tidings_end";
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Control control;
  private final Wire reading;
  private final Wire publishing;
  private final Set<String> declared = ConcurrentHashMap.newKeySet();
  private com.rabbitmq.client.@Nullable Channel writer;

  Records(Control control, Wire reading, Wire publishing) {
    this.control = control;
    this.reading = reading;
    this.publishing = publishing;
  }

  Optional<Set<String>> update(Group group, String name, Set<String> add, Set<String> remove)
      throws BrokerException {
    String queue = Layout.name(group, name);
    boolean exists = control.queue(queue).isPresent();
    if (!exists && add.isEmpty()) {
      return Optional.empty();
    }
    if (!exists || !declared.contains(queue)) {
      control.ensure(new Layout().record(group, name), group.channel());
      declared.add(queue);
    }
    com.rabbitmq.client.Channel amqp = null;
    try {
      requireUnblocked();
      amqp = reading.channel();
      DeliveryBuffer buffer = new DeliveryBuffer();
      amqp.basicConsume(queue, false, (tag, delivery) -> buffer.add(delivery, false), tag -> {});
      String mark = System.currentTimeMillis() + " " + UUID.randomUUID();
      for (String entry : add) {
        write(group, name, ENTRY, entry);
      }
      write(group, name, END, mark);
      return Optional.of(read(amqp, buffer, mark, remove));
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.is(AMQP.NOT_FOUND, e) ? BrokerException.of(e) : Errors.of(e);
    } finally {
      if (amqp != null) {
        Wire.close(amqp);
      }
    }
  }

  private synchronized void write(Group group, String name, String header, String value)
      throws IOException {
    writer = writer != null && writer.isOpen() ? writer : publishing.channel();
    var properties =
        new AMQP.BasicProperties.Builder().deliveryMode(2).headers(Map.of(header, value));
    writer.basicPublish(Layout.exchange(group), name, properties.build(), new byte[0]);
  }

  private Set<String> read(
      com.rabbitmq.client.Channel amqp, DeliveryBuffer buffer, String mark, Set<String> remove)
      throws IOException, BrokerException {
    Set<String> entries = new HashSet<>();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() - deadline < 0) {
      Received next = buffer.poll(Duration.ofMillis(200));
      if (next == null) {
        requireUnblocked();
        amqp.basicQos(0); // Fails if the connection has gone.
      } else if (next.message().headers().get(ENTRY) instanceof String entry
          && !remove.contains(entry)) {
        entries.add(entry);
      } else {
        Object end = next.message().headers().get(END);
        if (mark.equals(end) || !isAwaited(end)) {
          amqp.basicAck((Long) next.tag(), false);
        }
        if (mark.equals(end)) {
          return entries;
        }
      }
    }
    throw BrokerException.unreachable("a record's queue did not answer", null);
  }

  /** Whether another reader may still be waiting for this mark. */
  private static boolean isAwaited(@Nullable Object end) {
    return end instanceof String mark
        && mark.matches("\\d{1,15} .*")
        && Long.parseLong(mark.substring(0, mark.indexOf(' ')))
            > System.currentTimeMillis() - Duration.ofHours(1).toMillis();
  }

  private void requireUnblocked() throws BrokerException {
    if (publishing.isBlocked()) {
      throw BrokerException.unreachable("the broker is blocking publishers", null);
    }
  }
}
