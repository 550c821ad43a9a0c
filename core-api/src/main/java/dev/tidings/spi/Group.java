package dev.tidings.spi;

import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A group on one channel.
 *
 * @param channel the channel
 * @param name the group's name
 * @param existingQueue a queue that someone else made, to use as the group's
 * @param ordered whether only one consumer is active at a time
 * @param patterns the patterns to declare
 * @param delays the retry delays in use, so that what they need can be checked where nothing may be
 *     created
 */
public record Group(
    Channel channel,
    String name,
    @Nullable String existingQueue,
    boolean ordered,
    Set<String> patterns,
    Set<Duration> delays) {

  /** The longest retry delay. */
  public static final Duration MAX_DELAY = Duration.ofHours(24);

  /** Gives the name that all of this group's own broker objects start with. */
  public String prefix() {
    return channel.objectName(name);
  }

  /** Gives the name of its queue. */
  public String queue() {
    return existingQueue != null ? existingQueue : prefix();
  }

  /** Gives the name of its dead-letter queue. */
  public String deadQueue() {
    return prefix() + ".dead";
  }

  /**
   * Gives the name of the queue whose being there says that the group has the history still to
   * read.
   */
  public String catchUpQueue() {
    return prefix() + ".catch-up";
  }

  @Override
  public String toString() {
    return "group " + name + " on " + channel.name();
  }
}
