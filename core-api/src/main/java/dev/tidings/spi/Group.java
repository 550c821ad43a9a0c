package dev.tidings.spi;

import java.time.Duration;
import java.util.List;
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

  /** The record of the patterns that the group is owed. */
  public static final String PATTERNS = "owed";

  /** The record of the starts of messages that may be killing the process. */
  public static final String STARTS = "starts";

  /** The record of the patterns that it is no longer owed, and since when. */
  public static final String FORGOTTEN = "forgotten";

  /** The record of how far it has come in the history. */
  public static final String PROGRESS = "progress";

  /** Every record, all of which go when the group is deleted. */
  public static final List<String> RECORDS = List.of(PATTERNS, STARTS, FORGOTTEN, PROGRESS);

  /** Returns its own queue. */
  public DurableQueue queue() {
    return new DurableQueue(this, DurableQueue.Kind.MAIN, "");
  }

  /** Returns the queue of its dead letters. */
  public DurableQueue deadLetters() {
    return new DurableQueue(this, DurableQueue.Kind.SIDE, "dead");
  }

  /** Returns the lease that exists while the group has the history still to read. */
  public DurableQueue catchUp() {
    return new DurableQueue(this, DurableQueue.Kind.LEASE, "catch-up");
  }

  @Override
  public String toString() {
    return "group " + name + " on " + channel.name();
  }
}
