package dev.tidings.internal.receive;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Where a new group's history meets its queue. The last messages of one are the first of the other,
 * and are handled once.
 */
final class Seam {
  /**
   * Far more than are published between creating a group's queue and fixing the end of the history.
   */
  private static final int REMEMBERED = 20_000;

  private final Set<String> ids = new LinkedHashSet<>();
  private volatile boolean used;

  synchronized void readFromHistory(String id) {
    used = true;
    ids.add(id);
    if (ids.size() > REMEMBERED) {
      ids.remove(ids.iterator().next());
    }
  }

  boolean wasInHistory(String id) {
    if (!used) {
      return false;
    }
    synchronized (this) {
      return ids.remove(id);
    }
  }
}
