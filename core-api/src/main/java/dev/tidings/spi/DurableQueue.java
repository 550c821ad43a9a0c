package dev.tidings.spi;

/**
 * One of a group's queues. The adapter decides what it is called on the broker.
 *
 * @param group its owner
 * @param kind what it is for
 * @param name its name within the group; empty for the group's own queue
 */
public record DurableQueue(Group group, Kind kind, String name) implements Source, Target {
  /** What a queue is for. */
  public enum Kind {
    /** It collects the group's messages from the channel. */
    MAIN,
    /** It gets only what is sent to it, as the dead letters do. */
    SIDE,
    /** It holds no messages, and one connection at a time can take it as a {@link Lease}. */
    LEASE
  }

  @Override
  public String toString() {
    return name.isEmpty() ? group.toString() : "the " + name + " queue of " + group;
  }
}
