package dev.tidings.conformance.faults;

import dev.tidings.Health;
import dev.tidings.conformance.faults.Results.Counter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Compares the health that one instance reports for a group with what that group does. It counts
 * samples instead of reading a clock, so the time in which its process could not run does not
 * count.
 */
final class HealthMonitor {
  static final Duration INTERVAL = Duration.ofMillis(100);

  /** 45 s: longer than a broker takes to drop a silent instance, and than any retry of a run. */
  static final int STUCK_SAMPLES = 450;

  /** 3 s, for an instance to notice an outage. */
  static final int OUTAGE_SAMPLES = 30;

  /** Tidings counts to 100, but may see concurrent calls end in another order than we do. */
  static final int OUTAGE_FAILURES = 110;

  private final Results results;
  private final Group group;
  private final AtomicInteger failuresInARow = new AtomicInteger();
  private int firstUnfinished;
  private long activity;
  private int stuckSamples;
  private int outageSamples;

  HealthMonitor(Results results, Group group) {
    this.results = results;
    this.group = group;
  }

  void callSucceeded() {
    failuresInARow.set(0);
  }

  void callFailed(int attempt) {
    if (attempt == 1 || group == Group.ORDERED) {
      failuresInARow.incrementAndGet();
    }
  }

  /** Takes a sample. One thread calls this, every {@link #INTERVAL}. */
  void sample(Health health) {
    boolean up = isUp(health);
    if (!up) {
      results.increment(Counter.NOT_UP, group);
    }

    outageSamples = up && failuresInARow.get() >= OUTAGE_FAILURES ? outageSamples + 1 : 0;
    if (outageSamples == OUTAGE_SAMPLES) {
      results.increment(Counter.UP_IN_OUTAGE, group);
    }

    // An instance that stands by is rightly UP while another works, or says why it cannot.
    long before = activity;
    activity = (long) results.count(Counter.CALLS, group) + results.count(Counter.NOT_UP, group);
    stuckSamples = hasBacklog() && activity == before ? stuckSamples + 1 : 0;
    if (stuckSamples == STUCK_SAMPLES) {
      results.increment(Counter.UP_WHILE_STUCK, group);
    }
  }

  private boolean isUp(Health health) {
    String name = "group " + group.id() + " ";
    return health.connections().stream().allMatch(part -> part.state() == Health.State.UP)
        && health.subscriptions().stream()
            .filter(part -> part.name().startsWith(name))
            .allMatch(part -> part.state() == Health.State.UP);
  }

  private boolean hasBacklog() {
    firstUnfinished = results.firstUnfinished(group, firstUnfinished);
    return firstUnfinished < results.started()
        && results.outcome(firstUnfinished) == Outcome.CONFIRMED;
  }
}
