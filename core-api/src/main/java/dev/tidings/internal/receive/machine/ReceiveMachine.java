package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.MILLIS;
import static dev.tidings.internal.receive.machine.Policy.SECONDS;

import dev.tidings.Health;
import dev.tidings.internal.receive.machine.Consumer.Block;
import dev.tidings.internal.receive.machine.Consumer.State;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one subscriber in one instance. Its methods are the events. After one or more of
 * them, {@link #step} brings the state in line and returns the effects.
 */
public final class ReceiveMachine {
  /** A suspect that has been started this often with no result is parked. */
  public static final int MOST_STARTS = 3;

  private static final long TICK = 100 * MILLIS;
  static final long STUCK = 60 * SECONDS;

  private final Policy policy;
  private final Effects effects = new Effects();
  private final Scheduler scheduler;
  private final Attempts attempts;
  private final FlowControl flow;
  private final List<Consumer> consumers = new ArrayList<>();
  private final List<Consumer> flowing = new ArrayList<>();
  private boolean paused = true;
  private long now;

  /** Creates one that is paused. */
  public ReceiveMachine(Policy policy) {
    this.policy = policy;
    this.scheduler = new Scheduler(policy, effects);
    this.attempts = new Attempts(policy, scheduler, effects);
    this.flow = new FlowControl(policy, scheduler, effects);
  }

  /** Adds a channel on a broker. */
  public Consumer addConsumer() {
    consumers.add(new Consumer(policy));
    return consumers.get(consumers.size() - 1);
  }

  /** Sets the time of the events that follow. */
  public void at(long time) {
    now = time;
  }

  /** Pauses or resumes. While paused, running handlers finish and all else goes back. */
  public void pause(boolean pause) {
    paused = pause;
  }

  /** Pauses or resumes one consumer, while a channel moves between brokers. */
  public void hold(Consumer consumer, boolean hold) {
    consumer.held = hold;
  }

  /** Lets only those jobs of a consumer start that arrived before a time. */
  public void clear(Consumer consumer, long until) {
    consumer.clearedUntil = until;
  }

  /** Starts nothing for so long, while a suspect of another subscriber runs. */
  public void makeWay(long duration) {
    scheduler.stoppedUntil = now + duration;
  }

  /** Gives up on whatever still runs. */
  public void abort() {
    paused = true;
    for (Task task : scheduler.tasks) {
      effects.add(new Effect.Interrupt(task, false));
      scheduler.endIsolation(task.job, true, now);
    }
    consumers.forEach(consumer -> flow.end(consumer, null, now));
  }

  /** Starts afresh after an error in the driver, such as a lack of memory, lost some effects. */
  public void reset() {
    scheduler.reset();
    effects.tick(Long.MAX_VALUE);
    for (Consumer consumer : consumers) {
      consumer.state = State.OPEN;
      flow.end(consumer, "an error in this process", now);
      consumer.running = 0;
    }
  }

  /** Learns that a consumer's broker has a new connection, or none. */
  public void connected(Consumer consumer, boolean connected) {
    lost(consumer, consumer.generation, "the connection was lost");
    consumer.connected = connected;
    consumer.reopenAt = now;
  }

  /** Learns that a receiver is open, on the queue or on the history. */
  public void opened(Consumer consumer, boolean history) {
    if (consumer.state == State.OPENING) {
      consumer.state = State.OPEN;
      consumer.history = history;
      consumer.everOpened = true;
      consumer.lastProgress = now;
      consumer.trouble = null;
    }
  }

  /** Learns that a receiver has ended: by a fault, or with no cause at the end of the history. */
  public void lost(Consumer consumer, int generation, @Nullable String cause) {
    if (generation == consumer.generation) {
      flow.end(consumer, cause, now);
    }
  }

  /** Learns that a receiver is closed. */
  public void closed(Consumer consumer) {
    consumer.state = consumer.state == State.CLOSING ? State.CLOSED : consumer.state;
  }

  /** Learns whether a window has changed. */
  public void resized(Consumer consumer, boolean changed) {
    if (consumer.state == State.RESIZING) {
      consumer.state = State.OPEN;
      consumer.block = changed || consumer.block != Block.NONE ? consumer.block : Block.RESIZE;
    }
  }

  /** Learns that the broker has its deliveries back. */
  public void gaveBack(Consumer consumer) {
    if (consumer.state == State.GIVING_BACK) {
      consumer.state = State.OPEN;
    }
  }

  /** Learns the answer to a ping. */
  public void pinged(Effect.Ping ping, boolean alive) {
    ping.consumer().nextPing = ping.at() + Consumer.LEASE / 2;
    if (alive) {
      ping.consumer().turnUntil = ping.at() + Consumer.LEASE;
    }
  }

  /** Takes a delivery. */
  public void delivered(Consumer consumer, int generation, Job job) {
    if (generation != consumer.generation
        || consumer.state == State.GIVING_BACK
        || !(consumer.isReceiving() || consumer.state == State.OPENING)) {
      effects.add(new Effect.Discard(List.of(job)));
      return;
    }
    consumer.add(job, now);
    if (!job.onHeap) {
      effects.add(new Effect.Spool(job));
    }
  }

  /** Learns how often a suspect has been started before, with no result. */
  public void recorded(Job job, int earlierStarts) {
    Scheduler.Place place = scheduler.isolated;
    if (place != null
        && scheduler.isIsolated(job)
        && scheduler.tasks.isEmpty()
        && job.state == Job.State.ACTIVE) {
      attempts.recorded(place.consumer(), job, earlierStarts, now);
    }
  }

  /** Learns that the end of a suspect's isolation is on record. */
  public void erased() {
    scheduler.erasingUntil = 0;
  }

  /** Learns that a task's thread is free. What its handlers published may still be unconfirmed. */
  public void returned(Task task) {
    Job job = task.job;
    if (task.timedOut) {
      scheduler.hanging--;
      job.hanging = false;
    } else if (scheduler.release(task, consumers, now) && !task.reading) {
      task.consumer.sizer.handled(job, now - task.startedAt);
      task.consumer.longestRun = Math.max(task.consumer.longestRun, now - task.startedAt);
      scheduler.endIsolation(job, true, now);
    }
    if (job.state == Job.State.DONE || job.state == Job.State.DROPPED) {
      scheduler.endIsolation(job, true, now);
      scheduler.leaveKey(task.consumer, job);
    }
  }

  /** Learns a job's key, or null if the reading ran out of memory. */
  public void read(Task task, @Nullable String key) {
    if (task.job.state == Job.State.ACTIVE) {
      attempts.read(task, key, now);
    }
  }

  /** Learns the result of an attempt: the handlers that succeeded, and the failures. */
  public void finished(Task task, List<String> succeeded, List<? extends Failed> failures) {
    if (task.job.state == Job.State.ACTIVE) {
      attempts.finished(task, succeeded, failures, now);
    }
  }

  /** Learns that a copy is stored, or why it is not. */
  public void stored(Effect.OnBroker copy, Job job, @Nullable String refusal) {
    if (job.state == Job.State.STORING) {
      attempts.stored(copy, job, refusal, now);
    }
  }

  /** Looks at everything that depends on the time. */
  public void tick() {
    effects.tick(now);
    List.copyOf(scheduler.tasks).forEach(this::watch);
    Scheduler.Place suspect = scheduler.isolated;
    if (suspect != null && now - suspect.job().since >= 2 * STUCK) {
      recorded(suspect.job(), 0);
    }
    for (Consumer consumer : consumers) {
      consumer.outage.tick(consumer.jobs.isEmpty() && consumer.window.messages() > 0, now);
      flow.tick(consumer, now);
      attempts.tick(consumer, now);
    }
  }

  private void watch(Task task) {
    long running = now - task.startedAt;
    if (running >= STUCK && !task.reported) {
      task.reported = true;
      effects.add(new Effect.Warn(task));
    }
    if (running >= policy.timeout()) {
      scheduler.release(task, consumers, now);
      task.timedOut = true;
      scheduler.hanging++;
      scheduler.endIsolation(task.job, false, now);
      task.job.hanging = true;
      effects.add(new Effect.Interrupt(task, true));
    } else if (policy.ordered()
        && task.job.state == Job.State.DROPPED
        && !task.interrupted
        && now - task.job.since >= Consumer.LEASE / 2) {
      // The next instance is about to start on this key.
      task.interrupted = true;
      effects.add(new Effect.Interrupt(task, false));
    }
  }

  /** Acts on the events since the last step, and returns the effects. */
  public List<Effect> step() {
    flowing.clear();
    for (Consumer consumer : consumers) {
      flow.steer(consumer, paused, now);
      if (!paused && !consumer.held && consumer.block == Block.NONE && consumer.isReceiving()) {
        flowing.add(consumer);
      }
    }
    Scheduler.Place suspect = scheduler.isolated;
    if (suspect != null && scheduler.tasks.isEmpty() && !flowing.contains(suspect.consumer())) {
      scheduler.endIsolation(suspect.job(), true, now);
      if (suspect.job().state == Job.State.ACTIVE) {
        attempts.recorded(suspect.consumer(), suspect.job(), 0, now);
      }
    }
    scheduler.dispatch(flowing, now);
    boolean busy = !scheduler.tasks.isEmpty();
    for (Consumer consumer : consumers) {
      // Again, since a start may have shut the gate. The window narrows before an acknowledgement
      // draws the next message.
      flow.steer(consumer, paused, now);
      flow.acknowledgeIfDue(consumer, now);
      busy |= !consumer.jobs.isEmpty() || !consumer.done.isEmpty() || consumer.outage.pace > 0;
    }
    if (busy) {
      effects.isDue(now + TICK, now);
    }
    return effects.take();
  }

  /** Whether no handler is running. */
  public boolean isQuiet() {
    return scheduler.tasks.isEmpty();
  }

  /** Whether every receiver is closed. */
  public boolean isClosed() {
    return consumers.stream().allMatch(consumer -> consumer.state == State.CLOSED);
  }

  /** Whether a consumer's receiver is open. */
  public boolean isReceiving(Consumer consumer) {
    return consumer.isReceiving();
  }

  /** Returns since when a consumer has had no work, or the end of time while it has some. */
  public long idleSince(Consumer consumer) {
    return consumer.jobs.isEmpty() ? consumer.lastProgress : Long.MAX_VALUE;
  }

  /** Reports on a consumer. */
  public Health.Part health(Consumer consumer, String name, String broker) {
    return paused
        ? new Health.Part(name, Health.State.PAUSED, "paused")
        : HealthCheck.of(consumer, scheduler, now, name, broker);
  }
}
