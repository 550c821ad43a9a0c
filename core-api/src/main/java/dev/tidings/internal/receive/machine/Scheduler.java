package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.MILLIS;
import static dev.tidings.internal.receive.machine.Policy.SECONDS;
import static java.util.Objects.requireNonNull;

import dev.tidings.spi.Window;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which job a worker gets next, and so also how many jobs a consumer should hold. */
final class Scheduler {
  /** A delivery that has waited this long goes back, and a task that has run this long is slow. */
  static final long PATIENCE = 3 * SECONDS;

  /** Each handler that ignores its interrupt costs a thread. */
  static final int MOST_HANGING = 256;

  /** A job with its consumer. */
  record Place(Consumer consumer, Job job) {}

  final Set<Task> tasks = new LinkedHashSet<>();

  /** The suspect that has the whole subscriber to itself. */
  @Nullable
  Place isolated;

  /** Nothing starts before this, for the sake of a suspect elsewhere in the bus. */
  long stoppedUntil;

  /** Nor before this, so that a crash cannot leave a record against the last suspect. */
  long erasingUntil;

  int hanging;

  private final Policy policy;
  private final Effects effects;

  /** For each key, the job that has its turn, and then those that wait for it. */
  private final Map<String, Deque<Place>> keys = new HashMap<>();

  private final long interval;
  private long nextStart;
  private @Nullable Task reader;
  private @Nullable Consumer reservedFor;
  private long reservedUntil;

  /** The consumer whose suspect waits for the running tasks to end. */
  private @Nullable Consumer clearingFor;

  private int turn;

  Scheduler(Policy policy, Effects effects) {
    this.policy = policy;
    this.effects = effects;
    this.interval = (long) (SECONDS / policy.rate());
  }

  /** Starts all that can start, taking the consumers in turn. */
  void dispatch(List<Consumer> open, long now) {
    if (clearingFor != null && !(open.contains(clearingFor) && clearingFor.isSuspectNext())) {
      clearingFor = null;
    }
    for (int idle = 0; idle < open.size(); ) {
      turn = (turn + 1) % open.size();
      Consumer consumer = open.get(turn);
      boolean handles = handleNext(consumer, now);
      idle = readNext(consumer, now) || handles ? 0 : idle + 1;
    }
  }

  private boolean readNext(Consumer consumer, long now) {
    Job job = consumer.unread.peek();
    if (job == null
        || reader != null
        || job.arrivedAt >= consumer.clearedUntil
        || (job.suspect && !consumer.ready.isEmpty() && !isIsolated(job))
        || !admits(consumer, job, now)) {
      return false;
    }
    reader = start(new Task(consumer, consumer.unread.remove(), true, null, now));
    return true;
  }

  private boolean handleNext(Consumer consumer, long now) {
    Job job = consumer.ready.peek();
    if (job == null || freeWorkers() <= 0) {
      return false;
    }
    if (consumer.outage.pace > 0 && consumer.shares() && consumer.outage.prefersFreshTo(job, now)) {
      if (consumer.ready.size() > 1 && !job.kept && !isIsolated(job)) {
        consumer.ready.remove().enter(Job.State.STORING, now);
        job.copies++;
        consumer.failing.add(job);
        effects.add(new Effect.Defer(consumer, job, Outage.SLOW_PACE));
        return true;
      }
      if (!effects.isDue(job.arrivedAt + SECONDS, now)) {
        return false;
      }
    }
    boolean reserved = reservedFor != null && !consumer.equals(reservedFor);
    if (!effects.isDue(Math.max(gate(consumer), reserved ? reservedUntil : 0), now)
        || !admits(consumer, job, now)) {
      return false;
    }
    Job.Retry retry = job.nextRetry();
    job.retries.remove(retry);
    start(new Task(
        consumer, consumer.ready.remove(), false, retry == null ? null : retry.failure(), now));
    // Timers are a little late, and that much is made up.
    nextStart = Math.max(nextStart, now - 10 * MILLIS) + interval;
    consumer.outage.started(now);
    consumer.mostRunning = Math.max(consumer.mostRunning, ++consumer.running);
    consumer.starved = false;
    reservedFor = null;
    return true;
  }

  private int freeWorkers() {
    return hanging >= MOST_HANGING
        ? 0
        : policy.concurrency() - tasks.size() + (reader == null ? 0 : 1);
  }

  /** Returns the time before which no handler of a consumer starts. */
  long gate(Consumer consumer) {
    return Math.max(
        Math.max(nextStart, consumer.outage.nextStart()), isolated == null ? stoppedUntil : 0);
  }

  /** Whether a job may start now. For a suspect, this begins to clear the way. */
  private boolean admits(Consumer consumer, Job job, long now) {
    if (isolated != null) {
      return isIsolated(job) && job.state != Job.State.ACTIVE && hasTurn(consumer, now);
    }
    if ((clearingFor != null && !job.suspect)
        || !effects.isDue(Math.max(stoppedUntil, erasingUntil), now)
        || !hasTurn(consumer, now)) {
      return false;
    }
    if (!job.suspect) {
      return true;
    }
    clearingFor = consumer;
    // A crash counts against all that the broker has handed out, so the window is narrowed first.
    if (tasks.isEmpty() && consumer.state == Consumer.State.OPEN) {
      isolated = new Place(consumer, job);
      job.enter(Job.State.ACTIVE, now);
      effects.add(new Effect.RecordStart(job, job.exclusive));
    }
    return false;
  }

  private boolean hasTurn(Consumer consumer, long now) {
    if (!policy.ordered()) {
      return true;
    }
    ping(consumer, now);
    return effects.isDue(consumer.turnFrom, now) && now < consumer.turnUntil;
  }

  void ping(Consumer consumer, long now) {
    if (now >= consumer.nextPing) {
      consumer.nextPing = Long.MAX_VALUE;
      consumer.silentSince = now;
      effects.add(new Effect.Ping(consumer, now));
    }
  }

  private Task start(Task task) {
    task.job.enter(Job.State.ACTIVE, task.startedAt);
    tasks.add(task);
    effects.add(new Effect.Run(task));
    return task;
  }

  /** Whether a consumer's next job waits for every other to end, or for one that runs alone. */
  boolean runsAlone(Consumer consumer) {
    return consumer.isolating || isolated != null || clearingFor != null;
  }

  boolean isIsolated(Job job) {
    return isolated != null && isolated.job().equals(job);
  }

  void endIsolation(Job job, boolean harmless, long now) {
    if (isIsolated(job)) {
      isolated = null;
      erasingUntil = now + PATIENCE;
      effects.add(new Effect.EndIsolation(job, harmless));
    }
  }

  /** Frees a task's worker. False if it has none. */
  boolean release(Task task, List<Consumer> consumers, long now) {
    if (!tasks.remove(task)) {
      return false;
    }
    if (task.reading) {
      reader = null;
      return true;
    }
    task.consumer.running--;
    if (now - task.startedAt >= PATIENCE) {
      // This worker's own channel has its next message ready, and would always win.
      reservedFor = consumers.stream()
          .filter(other -> other.starved && !other.equals(task.consumer))
          .min(Comparator.comparingLong(other -> other.lastProgress))
          .orElse(null);
      reservedUntil = now + 500 * MILLIS;
      if (reservedFor != null) {
        reservedFor.starved = false;
      }
    }
    return true;
  }

  /** Gives up on every task. */
  void reset() {
    tasks.forEach(task -> effects.add(new Effect.Interrupt(task, false)));
    tasks.clear();
    reader = null;
    keys.values().forEach(line -> line.forEach(place -> place.job().key = null));
    keys.clear();
  }

  /** Learns that a task called no handler, so that it does not count towards the rate. */
  void refund() {
    nextStart -= interval;
  }

  /** Puts a job in line for its key, and says whether it is the first. */
  boolean joinKey(Consumer consumer, Job job, String key) {
    job.key = key;
    Deque<Place> line = keys.computeIfAbsent(key, unused -> new ArrayDeque<>(2));
    line.add(new Place(consumer, job));
    return line.size() == 1;
  }

  /** Takes a job out of its key's line, if it is in one. */
  void leaveKey(Consumer consumer, Job job) {
    String key = job.key;
    if (key == null) {
      return;
    }
    job.key = null;
    Deque<Place> line = requireNonNull(keys.get(key));
    boolean hadTurn = line.element().job().equals(job);
    line.remove(new Place(consumer, job));
    if (line.isEmpty()) {
      keys.remove(key);
    } else if (hadTurn) {
      line.element().consumer().ready.add(line.element().job());
    }
  }

  /** Whether a key, on any channel, has waited a minute for a retry or a hanging handler. */
  boolean hasStuckKey(long now) {
    return keys.values().stream()
        .map(line -> line.element().job())
        .anyMatch(job -> (job.hanging || !job.retries.isEmpty())
            && now - job.firstStart >= ReceiveMachine.STUCK);
  }

  /** Lets go of the keys that only a hanging handler still holds. */
  void freeHangingKeys() {
    keys.values().stream()
        .map(Deque::element)
        .filter(first -> first.job().hanging && !first.consumer().jobs.contains(first.job()))
        .toList()
        .forEach(first -> leaveKey(first.consumer(), first.job()));
  }

  /** Returns the window in which a consumer's deliveries can start soon. */
  Window windowFor(Consumer consumer, long now) {
    Window usual = consumer.isolating ? new Window(1, 0) : consumer.sizer.window();
    if (!consumer.shares()) {
      return usual;
    }
    int slow = 0;
    int slowHere = 0;
    for (Task task : tasks) {
      if (now - task.startedAt < PATIENCE) {
        break;
      }
      slow += isIsolated(task.job) ? policy.concurrency() : 1;
      slowHere += consumer.jobs.contains(task.job) && !task.job.kept ? 1 : 0;
    }
    int messages = usual.messages();
    int readAhead = usual.readAheadBytes();
    double rate = consumer.outage.pace == 0
        ? policy.rate()
        : Math.min(policy.rate(), (double) SECONDS / consumer.outage.pace);
    if (slow >= policy.concurrency()
        || hanging >= MOST_HANGING
        || !effects.isDue(gate(consumer) - SECONDS, now)) {
      messages = 0;
    } else if (messages <= policy.concurrency()) {
      messages = Math.min(messages, policy.concurrency() - slow + slowHere);
    }
    if (messages > 0 && Double.isFinite(rate)) {
      // In an outage, a second message shows whether there is more than a retry to choose from.
      int least = consumer.outage.pace > 0 && !consumer.isolating ? 2 : 1;
      messages = Math.max(least, (int) Math.min(messages, consumer.mostRunning + rate));
      readAhead = rate < 1000 ? 0 : readAhead;
    }
    return messages == 0
        ? new Window(0, 0)
        : new Window(Math.min(consumer.sizer.widest, messages + consumer.kept), readAhead);
  }
}
