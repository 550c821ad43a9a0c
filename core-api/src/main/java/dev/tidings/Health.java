package dev.tidings;

import java.util.List;
import java.util.stream.Stream;

/**
 * The state of a bus at one moment.
 *
 * @param connections one part for each broker, and those of extensions such as the outbox
 * @param subscriptions one part for each group or broadcast on each channel
 */
public record Health(List<Part> connections, List<Part> subscriptions) {
  /** Copies the lists. */
  public Health {
    connections = List.copyOf(connections);
    subscriptions = List.copyOf(subscriptions);
  }

  /** Whether no part is down. A paused or stalled part is not down. */
  public boolean up() {
    return Stream.concat(connections.stream(), subscriptions.stream())
        .noneMatch(part -> part.state() == State.DOWN);
  }

  /** How a part is doing. */
  public enum State {
    /** Working. */
    UP,
    /**
     * Connected, but messages are held up by failing or stuck handlers, or by a full queue. A
     * restart would not help, so {@link Health#up()} stays true.
     */
    STALLED,
    /** Stopped on purpose. */
    PAUSED,
    /** Not working. Unless the bus is closed, Tidings keeps trying. */
    DOWN
  }

  /**
   * A connection or a subscription.
   *
   * @param name the broker's name, or the group and channel
   * @param state how it is doing
   * @param detail where it is connected, or why it is stalled or down
   */
  public record Part(String name, State state, String detail) {}
}
