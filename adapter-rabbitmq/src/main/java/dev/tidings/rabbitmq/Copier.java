package dev.tidings.rabbitmq;

import com.rabbitmq.client.ShutdownSignalException;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends copies of messages to the back of a group's queues, on a connection of its own. */
final class Copier implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Wire wire;
  private final String exchange;
  private final com.rabbitmq.client.@Nullable Channel channel;
  private final NavigableMap<Long, Received> unanswered = new ConcurrentSkipListMap<>();
  private final Queue<Received> stored = new ConcurrentLinkedQueue<>();
  private volatile boolean returned;

  Copier(Wire wire, String exchange) {
    this.wire = wire;
    this.exchange = exchange;
    this.channel = open();
  }

  /**
   * Returns null if this account may not write, or the broker blocks publishers. A message that
   * goes nowhere shows that, since a copy that is blocked might still be stored later.
   */
  private com.rabbitmq.client.@Nullable Channel open() {
    try {
      com.rabbitmq.client.Channel amqp = wire.channel();
      amqp.confirmSelect();
      amqp.addReturnListener(message -> returned = true);
      amqp.addConfirmListener(
          (sequence, multiple) -> stored.addAll(answer(sequence, multiple)), this::answer);
      amqp.basicPublish(exchange, "", null, new byte[1]);
      for (int i = 0; i < 100 && !wire.isBlocked(); i++) {
        try {
          return amqp.waitForConfirms(100) && !wire.isBlocked() ? amqp : null;
        } catch (TimeoutException e) {
          // It may be blocked by now.
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException | ShutdownSignalException e) {
      // The reader meets an outage by itself.
    }
    return null;
  }

  boolean isUsable() {
    return channel != null;
  }

  private List<Received> answer(long sequence, boolean multiple) {
    Map<Long, Received> answered = unanswered.subMap(multiple ? 0 : sequence, true, sequence, true);
    List<Received> messages = List.copyOf(answered.values());
    answered.clear();
    return messages;
  }

  /** Returns those of the messages whose copies the queue behind a routing key has stored. */
  List<Received> store(String key, List<Received> messages) throws BrokerException {
    if (channel == null || messages.isEmpty()) {
      return List.of();
    }
    stored.clear();
    returned = false;
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    var unused = done.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .thenAccept(inTime -> {
          if (!inTime) {
            wire.cut(); // Nothing else ends a write that is blocked.
          }
        });
    try {
      for (Received message : messages) {
        unanswered.put(channel.getNextPublishSeqNo(), message);
        // With a priority, a copy would overtake the messages that are still to be read.
        var properties = Messages.properties(message.message(), null).builder().priority(null);
        channel.basicPublish(
            exchange, key, true, properties.build(), message.message().body().bytes());
      }
      channel.waitForConfirms();
      return returned ? List.of() : List.copyOf(stored);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Errors.of(e);
    } catch (IOException | ShutdownSignalException e) {
      throw Errors.of(e);
    } finally {
      done.complete(true);
    }
  }

  @Override
  public void close() {
    if (wire.isBlocked()) {
      wire.cut();
    } else {
      wire.close();
    }
  }
}
