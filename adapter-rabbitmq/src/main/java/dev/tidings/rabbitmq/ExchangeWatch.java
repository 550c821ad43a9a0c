package dev.tidings.rabbitmq;

import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Channel;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Notices that a channel's exchange has been deleted, and every binding with it. RabbitMQ tells no
 * consumer of that. The connection then counts as lost, so that everything is declared again.
 *
 * <p>Someone may create the exchange again before we look. So a sentinel exchange is bound to it,
 * which the broker deletes along with it. Everyone waits before they replace either, so that the
 * other services see them missing too.
 */
final class ExchangeWatch implements AutoCloseable {
  private static final Duration ROUND = Duration.ofMillis(1500);

  /** A little more than a round. */
  private static final Duration NOTICE = Duration.ofMillis(1800);

  /** By then every running subscriber is bound again. */
  private static final Duration REBOUND = Duration.ofSeconds(5);

  interface Binding {
    void repeat() throws BrokerException;
  }

  private final Control control;
  private final Map<String, Long> vanishedAt;
  private final Consumer<BrokerException> lost;
  private final Set<Channel> watched = ConcurrentHashMap.newKeySet();
  private final Set<Channel> guarded = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Wire.THREADS);

  /**
   * Creates one for a connection.
   *
   * @param vanishedAt when each exchange was last found missing, which outlasts the connection
   */
  ExchangeWatch(Control control, Map<String, Long> vanishedAt, Consumer<BrokerException> lost) {
    this.control = control;
    this.vanishedAt = vanishedAt;
    this.lost = lost;
  }

  /** Starts watching a channel that has just been declared. */
  void watch(Channel channel) {
    if (!channel.address().startsWith("amq.") && watched.add(channel)) {
      after(ROUND, () -> look(channel, channel.address(), 1));
    }
  }

  /** Has a receiver's queue bound once more, in case its channel has no sentinel yet. */
  void cover(Channel channel, Binding binding) {
    watch(channel);
    if (!guarded.contains(channel)) {
      after(ROUND.multipliedBy(2).plusMillis(200), () -> {
        try {
          binding.repeat();
        } catch (BrokerException e) {
          // The watch reports a missing exchange, and the consumer a missing queue.
        }
      });
    }
  }

  private void look(Channel channel, String exchange, long round) {
    String next = exchange;
    try {
      if (!control.hasExchange(exchange)) {
        vanished(channel);
        return;
      }
      next = round == 2 && channel.declare() ? sentinel(channel) : exchange;
    } catch (BrokerException e) {
      // The connection's own listener reports an outage, and a lack of rights leaves nothing to
      // see.
    }
    String chosen = next;
    after(ROUND, () -> look(channel, chosen, round + 1));
  }

  /** Returns the sentinel, or the exchange itself if this account may not bind to it. */
  private String sentinel(Channel channel) throws BrokerException {
    String name = channel.objectName("@sentinel");
    control.call(amqp -> amqp.exchangeDeclare(name, "fanout", true, true, true, Map.of()));
    try {
      control.call(amqp -> amqp.exchangeBind(channel.address(), name, ""));
      guarded.add(channel);
      return name;
    } catch (BrokerException e) {
      control.call(amqp -> amqp.exchangeDelete(name, true));
      return channel.address();
    }
  }

  /** Learns that a channel's exchange is missing. */
  void vanished(Channel channel) {
    vanishedAt.put(channel.address(), System.nanoTime());
    after(
        NOTICE,
        () -> lost.accept(BrokerException.unreachable(
            "the exchange " + channel.address() + " was deleted", null)));
  }

  /** Keeps publishers from a channel whose subscribers may not be bound again yet. */
  void requireRebound(Channel channel) throws BrokerException {
    Long at = vanishedAt.get(channel.address());
    if (at != null && System.nanoTime() - at < REBOUND.toNanos()) {
      throw BrokerException.unreachable(
          "the exchange " + channel.address()
              + " was deleted, and its groups are being bound again",
          null);
    }
  }

  private void after(Duration delay, Runnable task) {
    try {
      var unused = timer.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      // The next connection has a watch of its own.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
