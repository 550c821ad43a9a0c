package dev.tidings.internal.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.Metadata;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.settings.Durations;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The ordered, pipelined way to one target, shared by every thread that sends there.
 *
 * <p>Callers queue a message and one {@link Pump} writes, unless a write is sure not to wait. So a
 * broker that stops reading blocks the pump and never a caller, and one blocked target holds up no
 * other. A message waits, is sent, and leaves when the broker answers. When the sender or the
 * connection breaks, what was sent goes back to the front, and is sent again in order.
 *
 * <p>The window bounds the memory of all of them. A sent message that times out stays in the window
 * until the broker answers or the sender is replaced, because until then the broker's client holds
 * it too.
 */
public final class Lane {
  private static final long WINDOW_BYTES = 8 << 20;
  private static final int BATCH = 256;
  private static final Duration IDLE = Duration.ofSeconds(30);

  private enum Admission {
    QUEUED,
    DIRECT,
    REFUSED
  }

  private final Link link;
  private final Pump pump;
  private final Duration timeout;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Condition room = lock.newCondition();
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private final Set<Pending> sent = new LinkedHashSet<>();
  private long weight;
  private boolean pumping;

  /** Whether the pump waits for work. */
  private boolean asleep;

  /** Whether a caller has the sleeping pump's sender. */
  private boolean lent;

  private boolean closed;

  Lane(Link link, Target target, Link.Declaration before, Threads threads, Duration timeout) {

    this.link = link;
    this.pump = new Pump(this, link, target, before, threads);
    this.timeout = timeout;
  }

  /**
   * Sends a copy of a stored message without waiting for room, since whatever it came through
   * bounds those.
   */
  public CompletableFuture<Receipt> sendCopy(Message copy, Metadata of) {
    return sendCopy(copy, of, () -> false);
  }

  /**
   * Like {@link #sendCopy(Message, Metadata)}, and it does not time out for as long as a condition
   * holds.
   */
  public CompletableFuture<Receipt> sendCopy(Message copy, Metadata of, BooleanSupplier patient) {
    Receipt receipt =
        new Receipt(of.id(), requireNonNullElse(of.topic(), "its group"), Instant.now());
    Pending pending = submit(copy, receipt, deadline(), false);
    pending.patient = patient;
    return pending.outcome;
  }

  /** Waits for copies, and throws the first {@link PublishException}. */
  public static void awaitCopies(List<CompletableFuture<Receipt>> copies) {
    try {
      copies.forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw (PublishException) requireNonNull(e.getCause());
    }
  }

  Deadline deadline() {
    return Deadline.in(timeout);
  }

  /** Queues a message. Its outcome always comes, by the deadline or just after. */
  Pending submit(Message message, Receipt receipt, Deadline deadline, boolean waitForRoom) {
    Pending pending = new Pending(this, message, receipt, deadline);
    switch (admit(pending, waitForRoom)) {
      case QUEUED -> {}
      case DIRECT -> sendDirectly(pending);
      case REFUSED -> giveUp(pending);
    }
    return pending;
  }

  private Admission admit(Pending pending, boolean waitForRoom) {
    lock.lock();
    try {
      while (waitForRoom && !closed && weight >= WINDOW_BYTES && !pending.deadline.passed()) {
        room.awaitNanos(pending.deadline.nanosLeft());
      }
      if (closed || (waitForRoom && weight >= WINDOW_BYTES)) {
        return Admission.REFUSED;
      }
      weight += pending.weight;
      // A caller that cannot wait for room may be a broker client's thread.
      if (waitForRoom
          && asleep
          && !lent
          && weight == pending.weight
          && weight <= Sender.SMALL_BYTES) {
        lent = true;
        pending.written = true;
        sent.add(pending);
        return Admission.DIRECT;
      }
      waiting.add(pending);
      if (pumping) {
        work.signal();
      } else {
        pumping = true;
        pump.start();
      }
      return Admission.QUEUED;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Admission.REFUSED;
    } finally {
      lock.unlock();
    }
  }

  /** Saves a lone message the switch to the pump's thread. */
  private void sendDirectly(Pending pending) {
    boolean written = pump.tryWrite(pending);
    locked(() -> {
      lent = false;
      if (!written && sent.remove(pending)) {
        pending.written = false;
        waiting.addFirst(pending);
      }
      if (pump.hasWork(!waiting.isEmpty())) {
        work.signal();
      }
    });
  }

  /**
   * Waits for a message's outcome until its deadline, and throws {@link PublishException} unless it
   * is confirmed.
   */
  Receipt await(Pending pending) {
    try {
      return pending.outcome.get(pending.deadline.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      // It was made on another thread, whose stack tells the caller nothing.
      throw (PublishException) requireNonNull(e.getCause()).fillInStackTrace();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      // Ended below, unless the answer comes first.
    }
    locked(() -> {
      if (waiting.remove(pending)) {
        leave(pending);
      }
    });
    giveUp(pending);
    try {
      return pending.outcome.join();
    } catch (CompletionException e) {
      throw (PublishException) requireNonNull(e.getCause());
    }
  }

  private void giveUp(Pending pending) {
    BrokerException cause = pump.trouble();
    String late = "no confirmation within " + Durations.format(timeout);
    if (!pending.deadline.passed()) {
      pending.fail(
          Thread.currentThread().isInterrupted()
              ? "the thread was interrupted"
              : "the bus was closed",
          null);
    } else if (link.connection() == null) {
      BrokerUnavailableException away = link.unavailable();
      pending.fail(late + ". " + away.getMessage(), away);
    } else {
      pending.fail(
          late
              + (cause == null
                  ? "; the broker is slow or is blocking publishers"
                  : ": " + cause.getMessage()),
          cause);
    }
  }

  void answered(Pending pending) {
    lock.lock();
    try {
      // A late answer from an old sender finds it waiting again, and the pump then drops it.
      sent.remove(pending);
      leave(pending);
    } finally {
      lock.unlock();
    }
  }

  private void leave(Pending pending) {
    if (!pending.gone) {
      pending.gone = true;
      weight -= pending.weight;
      // Waking callers for a good share of the window at a time saves a switch of threads for each
      // message.
      if (weight < WINDOW_BYTES - WINDOW_BYTES / 8) {
        room.signalAll();
      }
    }
  }

  /** Fails the messages whose deadline has passed. */
  void expire() {
    List<Pending> late = new ArrayList<>();
    locked(() -> {
      sent.stream().takeWhile(Pending::isLate).filter(p -> !p.outcome.isDone()).forEach(late::add);
      while (!waiting.isEmpty() && waiting.getFirst().isLate()) {
        late.add(waiting.getFirst());
        leave(waiting.removeFirst());
      }
    });
    late.forEach(this::giveUp);
  }

  void wake() {
    locked(work::signal);
  }

  /** Waits for something to do, and ends the pump if nothing comes. */
  boolean awaitWork() throws InterruptedException {
    lock.lock();
    try {
      while (!closed) {
        if (!lent && pump.hasWork(!waiting.isEmpty())) {
          return true;
        }
        asleep = true;
        if (!work.await(IDLE.toNanos(), TimeUnit.NANOSECONDS)
            && !lent
            && waiting.isEmpty()
            && sent.isEmpty()) {
          break;
        }
      }
      pumping = false;
      return false;
    } finally {
      asleep = false;
      lock.unlock();
    }
  }

  /** Gives the next messages to send, which count as sent from now on. */
  List<Pending> takeBatch() {
    List<Pending> batch = new ArrayList<>();
    locked(() -> {
      while (batch.size() < BATCH && !waiting.isEmpty()) {
        Pending next = waiting.removeFirst();
        if (next.gone || next.outcome.isDone()) {
          leave(next);
        } else {
          next.written = true;
          sent.add(next);
          batch.add(next);
        }
      }
    });
    return batch;
  }

  /** Puts what a broken sender has not answered for back at the front. */
  void takeBackSent() {
    locked(() -> {
      new ArrayDeque<>(sent).descendingIterator().forEachRemaining(waiting::addFirst);
      sent.clear();
    });
  }

  List<Pending> takeAll() {
    List<Pending> all = new ArrayList<>();
    locked(() -> {
      all.addAll(sent);
      all.addAll(waiting);
      sent.clear();
      waiting.clear();
      all.forEach(this::leave);
    });
    return all;
  }

  /** Gives the outcomes that are still open. */
  List<CompletableFuture<Receipt>> unanswered() {
    List<CompletableFuture<Receipt>> open = new ArrayList<>();
    locked(() -> Stream.concat(sent.stream(), waiting.stream())
        .map(p -> p.outcome)
        .filter(o -> !o.isDone())
        .forEach(open::add));
    return open;
  }

  /** Fails whatever is left. Closing the connection ends the sender. */
  void close() {
    locked(() -> {
      closed = true;
      work.signal();
      room.signalAll();
    });
    takeAll().forEach(this::giveUp);
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}
