package dev.tidings.spi;

import java.time.Duration;

/** Where a {@link Sender} sends. */
public sealed interface Target {
  /**
   * Everyone who listens on a channel, if anyone does.
   *
   * @param channel the channel
   */
  record Everyone(Channel channel) implements Target {}

  /**
   * One group's queue alone.
   *
   * @param group the group
   * @param delay how long the broker holds each message back; may be zero
   */
  record Backlog(Group group, Duration delay) implements Target {}

  /**
   * One group's dead letters.
   *
   * @param group the group
   */
  record Dead(Group group) implements Target {}
}
