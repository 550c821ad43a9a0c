package dev.tidings.registry.server.services;

import dev.tidings.registry.server.store.Instance;
import java.time.Duration;
import java.time.Instant;

/**
 * Decides when one instance of a service has taken over from another, whose manifest then stops
 * counting. Silence alone never does that: a service that is down still has a backlog, and will be
 * back.
 *
 * @param heartbeat the time between an instance's reports
 */
record Succession(Duration heartbeat) {
  /** Jobs that are killed before they settle must not pile up for ever. */
  private static final Duration LONG_GONE = Duration.ofDays(7);

  /** How long an instance may be silent and still count as running. */
  Duration patience() {
    return heartbeat.multipliedBy(4);
  }

  boolean isRunning(Instance instance, Instant now) {
    return !instance.stopped() && !isDeclared(instance) && !isSilent(instance, now);
  }

  boolean isSilent(Instance instance, Instant now) {
    return instance.lastSeen().plus(patience()).isBefore(now);
  }

  /** Whether an instance that runs, or reports at this moment, has taken over from another. */
  boolean replaces(Instance heir, Instance old, Instant now) {
    if (!old.stopped() && !isSilent(old, now)) {
      return false;
    }
    if (heir.digest().equals(old.digest())
        || isDeclared(heir)
        || old.lastSeen().plus(LONG_GONE).isBefore(now)) {
      return true;
    }
    if (old.stopped()) {
      // Until its first heartbeat, the heir's manifest may still be growing. A job that ran to its
      // end is complete too, but after a service that stayed up, a brief run is a failed start.
      return (heir.stopped() && heir.since().isAfter(old.lastSeen()) && !hasRunFor(old, heartbeat))
          || hasRunFor(heir, heartbeat);
    }
    // After an outage of the registry everyone seems silent, so the heir must have been heard all
    // the while.
    return hasRunFor(heir, patience());
  }

  private static boolean hasRunFor(Instance instance, Duration time) {
    return !instance.since().plus(time).isAfter(instance.lastSeen());
  }

  private static boolean isDeclared(Instance instance) {
    return instance.id().equals(Instance.DECLARED);
  }
}
