package dev.tidings.internal.receive;

import dev.tidings.internal.group.Patterns;
import dev.tidings.internal.link.Deadline;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Group;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a group is owed a topic, on a broker that puts the whole channel in the group's
 * queue.
 *
 * <p>"No" discards the message, so it is only ever said on a reading of the group's patterns that
 * began after the message arrived. One reading serves all the messages that had arrived by then.
 */
final class Owed {
  private final Group group;
  private long readAt = -1;

  /** Null where everything in the queue is owed. */
  private @Nullable Patterns patterns;

  Owed(Group group) {
    this.group = group;
  }

  synchronized boolean test(String topic, @Nullable Instant published, ReceivedJob job) {
    if (readAt <= job.arrivedAt()) {
      long now = Deadline.now();
      try {
        patterns = Patterns.read(job.connection, group).orElse(null);
      } catch (BrokerException | IllegalArgumentException e) {
        return true;
      }
      readAt = now;
    }
    return patterns == null || patterns.cover(topic, published);
  }
}
