package dev.tidings.internal.receive;

import dev.tidings.Metadata;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a new group's history meets its queue. The last messages of one are the first of the other,
 * and are handled once.
 */
final class Seam {
  /**
   * Far more than are usually published between creating a group's queue and fixing the end of the
   * history.
   */
  private static final int REMEMBERED = 20_000;

  /** An id alone may be used again, by another service or on purpose. */
  private record Identity(
      @Nullable String source, String id, @Nullable Instant time) {
    static Identity of(Metadata message) {
      return new Identity(message.source(), message.id(), message.time());
    }
  }

  private final Set<Identity> recent = new LinkedHashSet<>();
  private volatile boolean used;

  synchronized void readFromHistory(Metadata message) {
    used = true;
    recent.add(Identity.of(message));
    if (recent.size() > REMEMBERED) {
      recent.remove(recent.iterator().next());
    }
  }

  boolean wasInHistory(Metadata message) {
    if (!used) {
      return false;
    }
    Identity identity = Identity.of(message);
    synchronized (this) {
      return recent.remove(identity);
    }
  }
}
