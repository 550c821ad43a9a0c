package dev.tidings.internal.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.BrokerUnavailableException;
import dev.tidings.Metadata;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.internal.link.Backoff;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.settings.Durations;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ordered, pipelined way to one target, shared by every thread that sends there.
 *
 * <p>Callers only ever queue a message, and one pump thread writes. So a broker that stops reading
 * blocks the pump and never a caller, and one blocked target holds up no other. A message waits, is
 * sent, and leaves when the broker answers. When the sender or the connection breaks, what was sent
 * goes back to the front, and is sent again in order.
 *
 * <p>The window bounds the memory of all of them. A sent message that times out stays in the window
 * until the broker answers or the sender is replaced, because until then the broker's client holds
 * it too.
 */
public final class Lane {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);
  private static final long WINDOW_BYTES = 8 << 20;
  private static final int BATCH = 256;
  private static final Duration IDLE = Duration.ofSeconds(30);

  private final Link link;
  private final Target target;
  private final Link.Declaration before;
  private final Threads threads;
  private final Duration timeout;
  private final Backoff backoff = new Backoff();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Condition room = lock.newCondition();
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private final Set<Pending> sent = new LinkedHashSet<>();
  private long weight;
  private boolean pumping;
  private boolean closed;

  private volatile boolean redeclare;
  private volatile @Nullable Line line;
  private volatile @Nullable BrokerException trouble;

  /** One sender's life. News of its end reaches this object, and so cannot harm a later sender. */
  private final class Line {
    final Connection connection;
    final Sender sender;
    volatile boolean broken;

    Line(Connection connection) throws BrokerException {
      this.connection = connection;
      this.sender = connection.sender(target, this::breakWith);
    }

    void breakWith(BrokerException cause) {
      trouble = cause;
      broken = true;
      wake();
    }

    boolean usable() {
      return !broken && connection.equals(link.connection());
    }
  }

  Lane(Link link, Target target, Link.Declaration before, Threads threads, Duration timeout) {
    this.before = before;
    this.link = link;
    this.target = target;
    this.threads = threads;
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
    lock.lock();
    try {
      while (waitForRoom && !closed && weight >= WINDOW_BYTES && !deadline.passed()) {
        room.awaitNanos(deadline.nanosLeft());
      }
      if (!closed && (!waitForRoom || weight < WINDOW_BYTES)) {
        weight += pending.weight;
        waiting.add(pending);
        if (pumping) {
          work.signal();
        } else {
          pumping = true;
          threads.execute(this::pump);
        }
        return pending;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      lock.unlock();
    }
    giveUp(pending);
    return pending;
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
    BrokerException cause = trouble;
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

  private void pump() {
    try {
      while (awaitWork()) {
        Line current = line;
        if (current == null || !current.usable()) {
          reopen(current);
        } else {
          write(current);
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      // Such as a passing lack of memory. Without a pump nothing would ever be sent again.
      threads.after(backoff.next(), this::pump);
      LOG.error("Sending to {} failed, and will go on", target, e);
    }
  }

  /** Waits for something to do, and ends the pump if nothing comes. */
  private boolean awaitWork() throws InterruptedException {
    lock.lock();
    try {
      while (!closed) {
        Line current = line;
        if (link.connection() != null
            && (!waiting.isEmpty() || (current != null && !current.usable()))) {
          return true;
        }
        if (!work.await(IDLE.toNanos(), TimeUnit.NANOSECONDS)
            && waiting.isEmpty()
            && sent.isEmpty()) {
          break;
        }
      }
      pumping = false;
      return false;
    } finally {
      lock.unlock();
    }
  }

  private void write(Line current) {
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
    try {
      if (!batch.isEmpty()) {
        current.sender.send(batch);
      }
    } catch (BrokerException e) {
      current.breakWith(e);
    } catch (RuntimeException | Error e) {
      current.breakWith(BrokerException.unreachable(e.toString(), e));
    }
  }

  private void reopen(@Nullable Line old) throws InterruptedException {
    Connection connection = link.connection();
    if (old != null) {
      line = null;
      old.sender.close();
      locked(() -> {
        new ArrayDeque<>(sent).descendingIterator().forEachRemaining(waiting::addFirst);
        sent.clear();
      });
      redeclare = old.connection.equals(connection) && target instanceof Target.Everyone;
      if (old.connection.equals(connection)) {
        TimeUnit.NANOSECONDS.sleep(backoff.next().toNanos());
      } else {
        backoff.reset();
      }
    } else if (connection != null) {
      try {
        if (redeclare) {
          // The channel may have been deleted, and its groups' bindings with it.
          link.declareAll(connection);
          redeclare = false;
        }
        before.declare(connection);
        line = new Line(connection);
        trouble = null;
      } catch (BrokerException e) {
        couldNotOpen(e);
      } catch (RuntimeException e) {
        couldNotOpen(BrokerException.unreachable(e.toString(), e));
      }
    }
  }

  private void couldNotOpen(BrokerException cause) throws InterruptedException {
    trouble = cause;
    if (cause.isRefusal()) {
      takeAll().forEach(pending -> pending.fail(cause.getMessage(), cause));
    } else {
      LOG.debug("Cannot open a sender to {}", target, cause);
      TimeUnit.NANOSECONDS.sleep(backoff.next().toNanos());
    }
  }

  private List<Pending> takeAll() {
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
