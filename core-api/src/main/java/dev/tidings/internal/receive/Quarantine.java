package dev.tidings.internal.receive;

import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * Gives a message that may kill the process the whole bus to itself, so that a crash is evidence
 * against it and no other. No group waits for another for long.
 */
final class Quarantine {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final Set<SubscriberDriver> drivers = new CopyOnWriteArraySet<>();

  private @Nullable SubscriberDriver holder;

  /** Stops the other subscribers, and waits for their handlers. */
  void enter(SubscriberDriver driver) {
    synchronized (this) {
      Deadline.in(PATIENCE).await(this, () -> holder == null);
      holder = driver;
      stopOthers(PATIENCE.multipliedBy(2));
    }
    Deadline deadline = Deadline.in(PATIENCE);
    for (SubscriberDriver other : drivers) {
      if (!other.equals(driver)) {
        other.await(deadline, ReceiveMachine::isQuiet);
      }
    }
  }

  synchronized void leave(SubscriberDriver driver) {
    if (driver.equals(holder)) {
      stopOthers(Duration.ZERO);
      holder = null;
      notifyAll();
    }
  }

  private void stopOthers(Duration time) {
    for (SubscriberDriver other : drivers) {
      other.fire(machine -> machine.makeWay(other.equals(holder) ? 0 : time.toNanos()));
    }
  }
}
