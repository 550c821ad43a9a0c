package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.MILLIS;
import static dev.tidings.internal.receive.machine.Policy.SECONDS;

import dev.tidings.spi.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A subscriber's place on one channel of one broker: the state of its receiver, and what it holds.
 */
public final class Consumer {
  enum State {
    CLOSED,
    OPENING,
    OPEN,
    RESIZING,
    /** The broker is taking deliveries back, so those that still arrive are not ours. */
    GIVING_BACK,
    CLOSING
  }

  /** Why an open consumer starts nothing more. */
  enum Block {
    NONE,
    /** Its window cannot change until it has given back what it holds. */
    RESIZE,
    /** It has held a delivery for nearly as long as RabbitMQ allows, and must open again. */
    EXPIRY
  }

  /** An answer from the broker proves the turn for this long, and a successor waits it out. */
  static final long LEASE = SECONDS;

  private static final int SUSPECT_DELIVERIES = 4;

  final Policy policy;
  final WindowSizer sizer;
  final Outage outage;

  /** The jobs that are not done, in order of arrival. */
  final Set<Job> jobs = new LinkedHashSet<>();

  final Deque<Job> unread = new ArrayDeque<>();

  /** The jobs that only lack a worker. */
  final Deque<Job> ready = new ArrayDeque<>();

  /** The jobs that have a retry or a copy, and so need watching. */
  final Set<Job> failing = new LinkedHashSet<>();

  /** The jobs that are done, and not yet acknowledged. */
  List<Job> done = new ArrayList<>();

  State state = State.CLOSED;
  Block block = Block.NONE;
  Window window = new Window(0, 0);
  int generation;
  boolean connected;

  /** Whether it stays closed for the sake of another broker's backlog. */
  boolean held;

  /** Only jobs that arrived before this may be read. */
  long clearedUntil = Long.MAX_VALUE;

  /** Whether it is reading the history, which cannot be given back. */
  boolean history;

  boolean everOpened;

  /** Why it last closed, until it is open again. */
  @Nullable
  String trouble;

  /** Why a dead letter cannot be stored. */
  @Nullable
  String parkingTrouble;

  long reopenAt;
  long backoff;

  /** Whether suspects are coming, so that it takes one message at a time. */
  boolean isolating;

  /** Whether it gave work back for lack of a worker, and so has a claim to the next free one. */
  boolean starved;

  int kept;
  int running;

  /** The most jobs that have run at once, and the longest that one took, with this window. */
  int mostRunning;

  long longestRun;
  long bytes;
  long heapBytes;
  long lastProgress;

  /** When the turn of an ordered group is sure from and until. */
  long turnFrom;

  long turnUntil;

  /** When to ask again; never, while an answer is due. */
  long nextPing;

  long silentSince;

  /** Whether the next delivery may be the first after another instance's. */
  boolean takingOver;

  private boolean wasLost;

  /**
   * How often it has closed on purpose with work in hand, which a broker may count as deliveries.
   */
  int closes;

  Consumer(Policy policy) {
    this.policy = policy;
    this.sizer = new WindowSizer(policy);
    this.outage = new Outage(policy);
  }

  /** Whether other instances can take over single deliveries. */
  boolean shares() {
    return policy.mode() == Policy.Mode.GROUP && !history;
  }

  boolean isReceiving() {
    return state == State.OPEN || state == State.RESIZING || state == State.GIVING_BACK;
  }

  boolean isSuspectNext() {
    Job next = ready.isEmpty() ? unread.peek() : ready.peek();
    return next != null && next.suspect;
  }

  /** Whether closing now would repeat work. A copy that the broker will not take is given up. */
  boolean isBusy(long now) {
    return jobs.stream()
        .anyMatch(job -> job.state == Job.State.ACTIVE
            || (job.state == Job.State.STORING && now - job.since < 15 * SECONDS));
  }

  Effect open() {
    state = State.OPENING;
    block = Block.NONE;
    window = sizer.reset();
    takingOver = true;
    nextPing = 0;
    turnUntil = 0;
    longestRun = 0;
    parkingTrouble = null;
    return new Effect.Open(this, ++generation, window);
  }

  void lost(String cause, long now) {
    // A consumer that worked for a while starts again with short waits.
    backoff = trouble == null && now - reopenAt > SECONDS ? 0 : backoff;
    backoff = Math.min(2 * SECONDS, Math.max(50 * MILLIS, 2 * backoff));
    reopenAt = now + backoff;
    trouble = cause;
    wasLost = true;
  }

  void add(Job job, long now) {
    if (takingOver && policy.ordered()) {
      // The last instance may not know yet that it has lost the turn.
      turnFrom = job.deliveries > 1 || wasLost ? now + LEASE : 0;
    }
    closes = wasLost || (takingOver && job.deliveries == 1) ? 0 : closes;
    takingOver = false;
    wasLost = false;
    lastProgress = jobs.isEmpty() ? now : lastProgress;
    job.arrivedAt = silentSince = now;
    job.enter(policy.ordered() ? Job.State.UNREAD : Job.State.WAITING, now);
    job.suspect =
        job.deliveries - closes >= SUSPECT_DELIVERIES && policy.mode() != Policy.Mode.BROADCAST;
    isolating |= job.suspect;
    // One that a worker is free for would only be read back at once.
    job.onHeap = heapBytes + job.bytes <= policy.memory() || jobs.size() < policy.concurrency();
    heapBytes += job.onHeap ? job.bytes : 0;
    bytes += job.bytes;
    jobs.add(job);
    (policy.ordered() ? unread : ready).add(job);
    if (bytes > policy.memory()) {
      sizer.overflowed(bytes / jobs.size());
    }
  }

  void keep(Job job) {
    kept += job.kept ? 0 : 1;
    job.kept = true;
  }

  void remove(Job job, Job.State last, long now) {
    jobs.remove(job);
    failing.remove(job);
    job.enter(last, now);
    kept -= job.kept ? 1 : 0;
    bytes -= job.bytes;
    heapBytes -= job.onHeap ? job.bytes : 0;
    if (last == Job.State.DONE) {
      done.add(job);
      lastProgress = now;
      isolating = isolating && (job.suspect || jobs.stream().anyMatch(other -> other.suspect));
    }
  }

  Effect acknowledge() {
    List<Job> all = done;
    done = new ArrayList<>();
    return new Effect.Acknowledge(this, all);
  }
}
