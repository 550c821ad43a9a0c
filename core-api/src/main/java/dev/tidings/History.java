package dev.tidings;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The messages that a channel keeps on the broker that it is published to. Each call asks that
 * broker.
 */
public interface History {
  /** Gives how long messages are kept. Empty if the channel keeps none. */
  Optional<Retention> retention();

  /** Starts keeping messages, or changes for how long, whatever any service's settings say. */
  void keep(Duration retention);

  /**
   * Deletes the history. A service whose settings ask for one starts it again when it next
   * connects.
   */
  void delete();

  /**
   * A channel's history.
   *
   * @param period how long each message is kept, at least
   * @param completeFrom the time since which nothing is missing
   */
  record Retention(Duration period, Instant completeFrom) {}
}
