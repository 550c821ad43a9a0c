package dev.tidings.internal.receive;

import dev.tidings.internal.wire.Envelope;
import java.util.LinkedHashSet;
import java.util.Set;

/** Remembers the latest messages, to know one that comes a second time. */
final class Deduplicator {
  /**
   * More than a few publishers can have unconfirmed, and far more than are usually published
   * between creating a group's queue and fixing the end of its history.
   */
  private static final int REMEMBERED = 32_000;

  private final Set<Long> recent = new LinkedHashSet<>();

  synchronized void add(Envelope message) {
    if (recent.add(message.identity()) && recent.size() > REMEMBERED) {
      recent.remove(recent.iterator().next());
    }
  }

  synchronized boolean contains(Envelope message) {
    return !recent.isEmpty() && recent.contains(message.identity());
  }
}
