package dev.tidings.internal.receive;

import dev.tidings.internal.link.Deadline;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Depth;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps an ordered group in order while its channel moves between brokers: a message from a later
 * broker is handled only once the earlier ones have been seen empty, after it arrived.
 *
 * <p>A broker may not show what an attached instance holds, so a queue only counts as empty with
 * nobody attached. Every instance therefore lets go of an earlier broker whenever it is idle, and
 * looks in now and then.
 */
final class BrokerMove {
  private static final Duration ROUND = Duration.ofMillis(200);
  private static final Duration BUSY_ROUND = Duration.ofMillis(10);
  private static final Duration IDLE = Duration.ofSeconds(1);

  /** How long the last broker's messages wait here before they go back. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final SubscriberDriver driver;
  private final List<ConsumerDriver> brokers;
  private final CompletableFuture<?> ended;
  private Deadline patience = Deadline.in(PATIENCE);

  /** Takes one consumer for each broker, the oldest first. */
  BrokerMove(SubscriberDriver driver, List<ConsumerDriver> brokers, CompletableFuture<?> ended) {
    this.driver = driver;
    this.brokers = brokers;
    this.ended = ended;
  }

  /** Holds the consumers until it has looked. */
  void start() {
    brokers.forEach(broker -> hold(broker, true));
    brokers.stream()
        .skip(1)
        .forEach(later -> driver.fire(machine -> machine.clear(later.state, 0)));
    driver.threads.execute(this::look);
  }

  private void look() {
    long asked = Deadline.now();
    boolean earlierEmpty = true;
    for (int i = 0; i < brokers.size() - 1; i++) {
      ConsumerDriver broker = brokers.get(i);
      Optional<Depth> depth = depth(broker.declaration);
      if (earlierEmpty && depth.filter(found -> found.messages() > 0).isPresent()) {
        hold(broker, false);
      } else if (isIdle(broker)) {
        hold(broker, true);
      }
      earlierEmpty &=
          depth.filter(found -> found.messages() == 0 && found.consumers() == 0).isPresent();
      if (earlierEmpty) {
        ConsumerDriver next = brokers.get(i + 1);
        driver.fire(machine -> machine.clear(next.state, asked));
      }
    }
    ConsumerDriver last = brokers.get(brokers.size() - 1);
    if (earlierEmpty) {
      hold(last, false);
      patience = Deadline.in(PATIENCE);
    } else if (patience.passed()) {
      hold(last, true);
    }
    if (!ended.isDone()) {
      driver.threads.after(earlierEmpty && !isIdle(last) ? BUSY_ROUND : ROUND, this::look);
    }
  }

  private void hold(ConsumerDriver broker, boolean hold) {
    driver.fire(machine -> machine.hold(broker.state, hold));
  }

  private boolean isIdle(ConsumerDriver broker) {
    return driver.ask(machine -> machine.idleSince(broker.state)) < Deadline.now() - IDLE.toNanos();
  }

  /** Empty while the broker cannot be asked. A queue that has been deleted holds nothing. */
  private static Optional<Depth> depth(Declaration of) {
    Connection connection = of.link.connection();
    try {
      if (connection == null) {
        return Optional.empty();
      }
      return Optional.of(
          of.isBehind(connection)
              ? new Depth(1, 0, true)
              : connection.count(of.group.queue()).orElse(new Depth(0, 0, true)));
    } catch (BrokerException | RuntimeException | Error e) {
      return Optional.empty();
    }
  }
}
