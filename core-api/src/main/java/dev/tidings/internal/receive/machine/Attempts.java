package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.SECONDS;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a job after each step: another attempt, a copy, or its end. */
final class Attempts {
  private static final long LONGEST_FAILING = 25 * 60 * SECONDS;

  private record Refused(Effect.Park park, long due) {}

  private final Policy policy;
  private final Scheduler scheduler;
  private final Effects effects;

  /** The dead letters that the broker did not take, until they are sent again. */
  private final List<Refused> refused = new ArrayList<>();

  Attempts(Policy policy, Scheduler scheduler, Effects effects) {
    this.policy = policy;
    this.scheduler = scheduler;
    this.effects = effects;
  }

  void recorded(Consumer consumer, Job job, int earlierStarts, long now) {
    boolean unread = policy.ordered() && job.key == null;
    if (earlierStarts < ReceiveMachine.MOST_STARTS) {
      job.enter(unread ? Job.State.UNREAD : Job.State.WAITING, now);
      return;
    }
    (unread ? consumer.unread : consumer.ready).remove(job);
    scheduler.endIsolation(job, true, now);
    job.retries.clear();
    store(job, new Effect.Park(consumer, job, null));
    advance(consumer, job, now);
  }

  void read(Task task, @Nullable String key, long now) {
    Job job = task.job;
    if (key == null && !job.exclusive) {
      job.suspect = job.exclusive = true;
      scheduler.endIsolation(job, true, now);
      job.enter(Job.State.UNREAD, now);
      task.consumer.unread.addFirst(job);
      return;
    }
    job.enter(Job.State.WAITING, now);
    if (scheduler.joinKey(task.consumer, job, key == null ? "" : key)) {
      if (scheduler.isIsolated(job)) {
        task.consumer.ready.addFirst(job);
      } else {
        task.consumer.ready.add(job);
      }
    } else {
      scheduler.endIsolation(job, true, now);
    }
  }

  void finished(Task task, List<String> succeeded, List<? extends Failed> failures, long now) {
    Consumer consumer = task.consumer;
    Job job = task.job;
    job.firstStart = task.retry == null ? task.startedAt : job.firstStart;
    job.lastRun = now - task.startedAt;
    boolean wasExclusive = job.exclusive;
    for (Failed failure : failures) {
      // Running out of memory is the process's failure, unless it happens to this message alone.
      boolean starved =
          failure.outOfMemory && !wasExclusive && policy.mode() != Policy.Mode.BROADCAST;
      failure.spent = !starved && failure.verdict != Failed.Verdict.UNTRIED;
      job.suspect |= starved;
      job.exclusive |= starved;
    }
    if (succeeded.isEmpty() && failures.isEmpty()) {
      scheduler.refund();
    }
    consumer.outage.finished(task, succeeded, failures, now);
    for (Failed failure : failures) {
      dispose(consumer, job, failure, now);
    }
    advance(consumer, job, now);
  }

  private void dispose(Consumer consumer, Job job, Failed failure, long now) {
    boolean down = consumer.outage.isDown(failure.handler);
    if (!failure.spent) {
      job.retries.add(new Job.Retry(failure, now));
    } else if (policy.mode() == Policy.Mode.BROADCAST) {
      effects.add(new Effect.Report(consumer, job, failure));
    } else if (failure.verdict == Failed.Verdict.HOPELESS
        || (failure.verdict == Failed.Verdict.EXHAUSTED && !down)
        || (failure.verdict == Failed.Verdict.SPARED && consumer.outage.isOver(failure.handler))) {
      store(job, new Effect.Park(consumer, job, failure));
    } else if (policy.ordered()) {
      job.retries.add(new Job.Retry(failure, now + failure.delay));
      effects.add(new Effect.Retry(consumer, job, failure, failure.delay, true));
    } else {
      long delay = down || failure.verdict == Failed.Verdict.SPARED
          ? Math.max(failure.delay, Outage.SLOW_PACE)
          : failure.delay;
      consumer.outage.scheduled(job, now + delay);
      store(job, new Effect.Retry(consumer, job, failure, delay, false));
    }
  }

  private void store(Job job, Effect copy) {
    job.copies++;
    effects.add(copy);
  }

  void stored(Effect.OnBroker copy, Job job, @Nullable String refusal, long now) {
    Consumer consumer = copy.consumer();
    if (copy instanceof Effect.Park park) {
      consumer.parkingTrouble = refusal;
      if (refusal != null) {
        refused.add(new Refused(park, now + SECONDS));
        return;
      }
    } else if (refusal != null && copy instanceof Effect.Retry retry) {
      // A full queue only drains if its consumers go on.
      job.retries.add(new Job.Retry(retry.failure(), job.since + retry.delay()));
    } else if (refusal != null) {
      job.copies--;
      job.retryOf = null;
      job.enter(Job.State.WAITING, now);
      consumer.ready.add(job);
      return;
    }
    if (--job.copies == 0) {
      advance(consumer, job, now);
    }
  }

  private void advance(Consumer consumer, Job job, long now) {
    if (job.copies > 0) {
      job.enter(Job.State.STORING, now);
      consumer.failing.add(job);
    } else if (!job.retries.isEmpty()) {
      job.enter(Job.State.SLEEPING, now);
      consumer.failing.add(job);
      consumer.keep(job);
      wakeIfDue(consumer, job, now);
    } else {
      consumer.remove(job, Job.State.DONE, now);
      if (!job.hanging) {
        scheduler.leaveKey(consumer, job);
      }
    }
  }

  void tick(Consumer consumer, long now) {
    refused.removeIf(letter -> {
      if (letter.due() <= now && letter.park().job().state != Job.State.DROPPED) {
        effects.add(letter.park());
      }
      return letter.due() <= now;
    });
    for (Job job : consumer.failing) {
      if (consumer.block == Consumer.Block.EXPIRY && hasHadItsTime(consumer, job, now)) {
        consumer.ready.remove(job);
        scheduler.endIsolation(job, true, now);
        job.retries.forEach(retry -> store(job, new Effect.Park(consumer, job, retry.failure())));
        job.retries.clear();
        advance(consumer, job, now);
      } else if (job.state == Job.State.SLEEPING) {
        wakeIfDue(consumer, job, now);
      } else if (job.state == Job.State.STORING && now - job.since >= SECONDS) {
        consumer.keep(job);
      }
    }
  }

  /** Whether a job's attempts do not fit in one window. In the next they would start afresh. */
  private boolean hasHadItsTime(Consumer consumer, Job job, long now) {
    return policy.ordered()
        && (job.state == Job.State.SLEEPING || job.state == Job.State.WAITING)
        && !job.retries.isEmpty()
        && now - job.firstStart + job.lastRun >= LONGEST_FAILING
        && job.retries.stream()
            .allMatch(retry -> retry.failure().verdict == Failed.Verdict.RETRY
                && retry.failure().spent
                && !consumer.outage.isDown(retry.failure().handler));
  }

  private void wakeIfDue(Consumer consumer, Job job, long now) {
    if (policy.ordered() && consumer.outage.pace > 0) {
      // In an outage every key waits, so a long delay would hide the recovery.
      job.retries.replaceAll(retry -> retry.failure().verdict != Failed.Verdict.RETRY_AFTER
              && consumer.outage.isDown(retry.failure().handler)
          ? new Job.Retry(retry.failure(), Math.min(retry.due(), now + Outage.SLOW_PACE))
          : retry);
    }
    long due = requireNonNull(job.nextRetry()).due();
    if (!(job.hanging && policy.ordered()) && effects.isDue(due, now)) {
      job.enter(Job.State.WAITING, now);
      consumer.ready.add(job);
    }
  }
}
