package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.MILLIS;
import static dev.tidings.internal.receive.machine.Policy.SECONDS;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A circuit breaker for one consumer. It keeps a failure downstream from filling the broker. */
final class Outage {
  /** The pace once much waits for a retry, and so also the longest that a recovery goes unseen. */
  static final long SLOW_PACE = 20 * SECONDS;

  private static final long FAST_PACE = 100 * MILLIS;
  private static final int FAILURES = 100;
  private static final int MOST_WAITING = 2000;
  private static final long MOST_WAITING_BYTES = 32 << 20;

  /** The bounds for a handler that succeeds now and then, and so has no outage. */
  private static final int MOST_SCHEDULED = 20_000;

  private static final long MOST_SCHEDULED_BYTES = 64 << 20;

  /** Brokers keep a body above this size on disk. */
  private static final long LARGE = 128 << 10;

  /** One handler's failures since its last success. */
  private static final class Streak {
    int failures;
    int messages;
    long bytes;
  }

  private record Scheduled(long due, long bytes) {}

  private final Policy policy;
  private final Map<String, Streak> streaks = new HashMap<>();
  private final PriorityQueue<Scheduled> scheduled =
      new PriorityQueue<>((a, b) -> Long.compare(a.due, b.due));

  /** The handlers that have succeeded here, and have failed no fresh message since. */
  private final Set<String> working = new HashSet<>();

  private long scheduledBytes;
  private long lastBusy;
  private long lastFinish;
  private long nextStart;
  private boolean retriedIsNext;

  /** The time between two starts; zero unless there is an outage. */
  long pace;

  @Nullable
  String reason;

  Outage(Policy policy) {
    this.policy = policy;
  }

  boolean isDown(@Nullable String handler) {
    Streak streak = streaks.get(handler);
    return streak != null && streak.failures >= FAILURES;
  }

  /** Whether an outage that this or another instance has seen is known to have ended. */
  boolean isOver(@Nullable String handler) {
    return (!policy.outages() || policy.ordered())
        ? !isDown(handler)
        : handler == null || working.contains(handler);
  }

  long nextStart() {
    return pace == 0 ? 0 : nextStart;
  }

  /** Whether a retry is to make way for a fresh message, if there is one. */
  boolean prefersFreshTo(Job job, long now) {
    // There may be nothing but retries, which would make way for each other for ever.
    long search = (pace == FAST_PACE ? 2 : 8) * SECONDS;
    return isDown(job.retryOf)
        && (pace == FAST_PACE || !retriedIsNext)
        && now < Math.max(nextStart, lastFinish) + search;
  }

  void started(long now) {
    nextStart = now + pace;
  }

  /** Learns how an attempt ended. */
  void finished(Task task, List<String> succeeded, List<? extends Failed> failures, long now) {
    for (String handler : succeeded) {
      working.add(handler);
    }
    if (!policy.outages() || (pace == 0 && streaks.isEmpty() && failures.isEmpty())) {
      return;
    }
    lastBusy = lastFinish = now;
    succeeded.forEach(streaks::remove);
    boolean probed = false;
    for (Failed failure : failures) {
      if (failure.verdict == Failed.Verdict.HOPELESS || !failure.spent) {
        continue;
      }
      if (failure.handler != null && (failure.first || policy.ordered())) {
        Streak streak = streaks.computeIfAbsent(failure.handler, name -> new Streak());
        working.remove(failure.handler);
        streak.failures++;
        streak.messages += failure.first ? 1 : 0;
        streak.bytes += failure.first ? task.job.bytes : 0;
      }
      probed |= isDown(failure.handler) || isBrokerFull();
      retriedIsNext = failure.first;
    }
    update(now);
    // A message that the failing handler never saw says nothing, so the next may follow at once.
    nextStart = probed ? Math.max(nextStart, task.startedAt + pace) : now;
  }

  /** Learns that the broker holds a retry until then. */
  void scheduled(Job job, long due) {
    if (policy.outages()) {
      scheduled.add(new Scheduled(due, Math.min(job.bytes, LARGE)));
      scheduledBytes += Math.min(job.bytes, LARGE);
    }
  }

  private boolean isBrokerFull() {
    return scheduled.size() >= MOST_SCHEDULED || scheduledBytes >= MOST_SCHEDULED_BYTES;
  }

  /** With nothing to try and nothing to wait for, as when others have done the work, it is over. */
  void tick(boolean idle, long now) {
    lastBusy = idle && scheduled.isEmpty() ? lastBusy : now;
    if (pace > 0 && now - lastBusy >= 2 * SLOW_PACE) {
      streaks.clear();
    }
    update(now);
  }

  private void update(long now) {
    while (!scheduled.isEmpty() && scheduled.element().due <= now) {
      scheduledBytes -= scheduled.remove().bytes;
    }
    pace = isBrokerFull() ? SLOW_PACE : 0;
    reason = isBrokerFull() ? scheduled.size() + " messages wait for a retry" : null;
    streaks.forEach((handler, streak) -> {
      if (streak.failures >= FAILURES) {
        boolean full = streak.messages >= MOST_WAITING || streak.bytes >= MOST_WAITING_BYTES;
        pace = Math.max(pace, full ? SLOW_PACE : FAST_PACE);
        reason = handler + " has failed " + streak.failures + " times in a row";
      }
    });
  }
}
