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
import dev.tidings.internal.publish.machine.SendMachine;
import dev.tidings.internal.settings.Durations;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Message;
import dev.tidings.spi.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives the {@link SendMachine} of one target, for every thread that sends there. Callers only
 * queue, so a broker that stops reading never blocks one past its timeout.
 */
public final class SendBuffer {
  /** Waking callers for a good share of the window at a time saves a switch for each message. */
  private static final long ROOM_TO_WAKE = 1 << 20;

  final Link link;
  final Target target;
  private final Link.Declaration before;

  /** One for all senders, so that what an old one still writes cannot overtake the next one. */
  private final Executor serial;

  private final Duration timeout;
  private final SendMachine machine = new SendMachine();
  private @Nullable Connection connection;
  private @Nullable SendLoop loop;
  private boolean callersWait;
  private boolean closed;

  SendBuffer(Link link, Target target, Link.Declaration before, Threads threads, Duration timeout) {
    this.link = link;
    this.target = target;
    this.before = before;
    this.serial = threads.serial();
    this.timeout = timeout;
  }

  /** Sends a copy of a stored message. It does not wait for room, since its source bounds that. */
  public CompletableFuture<Receipt> sendCopy(Message copy, Metadata of) {
    return sendCopy(copy, of, Duration.ZERO, deadline()).outcome;
  }

  /** Like {@link #sendCopy(Message, Metadata)}, for the broker to hold back for a while. */
  public Pending sendCopy(Message copy, Metadata of, Duration delay, Deadline deadline) {
    Receipt receipt =
        new Receipt(of.id(), requireNonNullElse(of.topic(), "its group"), Instant.now());
    return submit(new Pending(copy, delay, receipt, deadline), false);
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
  Pending submit(Pending pending, boolean waitForRoom) {
    List<SendMachine.Effect> effects;
    synchronized (this) {
      boolean admitted = !waitForRoom || machine.room() > 0 || awaitRoom(pending.deadline);
      effects = apply(admitted && !closed ? m -> m.submit(pending) : m -> m.abandon(pending));
    }
    report(effects);
    return pending;
  }

  private boolean awaitRoom(Deadline deadline) {
    return deadline.await(this, () -> {
      callersWait = true;
      return closed || machine.room() > 0;
    });
  }

  /** Waits for a message's outcome, and throws {@link PublishException} unless it is confirmed. */
  Receipt await(Pending pending) {
    try {
      return pending.outcome.get(pending.deadline.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // Ended below, unless the answer comes first.
    }
    abandon(pending);
    try {
      return pending.outcome.join();
    } catch (CompletionException e) {
      // It may have been made on another thread, whose stack tells the caller nothing.
      throw (PublishException) requireNonNull(e.getCause()).fillInStackTrace();
    }
  }

  /** Fails a message that has no outcome yet, and does not send it if that can still be helped. */
  public void abandon(Pending pending) {
    fire(m -> m.abandon(pending));
  }

  void linkChanged() {
    fire(m -> {
      Connection now = link.connection();
      if (now != connection && !closed) {
        connection = now;
        m.connected(now != null);
      }
    });
  }

  void fire(Consumer<SendMachine> events) {
    List<SendMachine.Effect> effects;
    synchronized (this) {
      effects = apply(events);
    }
    report(effects);
  }

  private List<SendMachine.Effect> apply(Consumer<SendMachine> events) {
    machine.at(Deadline.now());
    events.accept(machine);
    List<SendMachine.Effect> effects = machine.step();
    for (SendMachine.Effect effect : effects) {
      if (effect instanceof SendMachine.Write write) {
        requireNonNull(loop).write(write.batch());
      } else if (effect instanceof SendMachine.Open open) {
        loop = new SendLoop(this, open.generation(), serial);
        loop.open(requireNonNull(connection), before);
      } else if (effect instanceof SendMachine.Close) {
        requireNonNull(loop).close();
      }
    }
    if (callersWait && (closed || machine.room() >= ROOM_TO_WAKE)) {
      callersWait = false;
      notifyAll();
    }
    return effects;
  }

  /** Completes futures, which must not happen under the lock. */
  private void report(List<SendMachine.Effect> effects) {
    for (SendMachine.Effect effect : effects) {
      if (effect instanceof SendMachine.Confirm confirm) {
        Pending pending = (Pending) confirm.entry();
        pending.outcome.complete(pending.receipt);
      } else if (effect instanceof SendMachine.Fail fail) {
        Pending pending = (Pending) fail.entry();
        pending.outcome.completeExceptionally(explain(pending, fail.refusal()));
      }
    }
  }

  private synchronized PublishException explain(
      Pending pending, @Nullable BrokerException refusal) {
    Throwable cause = refusal;
    String reason = "no confirmation within " + Durations.format(timeout);
    if (refusal != null) {
      reason = (pending.writes() > 0 ? "the broker refused it: " : "") + refusal.getMessage();
    } else if (!pending.deadline.passed()) {
      reason = closed ? "the bus was closed" : "the thread was interrupted";
    } else if (link.connection() == null) {
      BrokerUnavailableException away = link.unavailable();
      cause = away;
      reason += ". " + away.getMessage();
    } else {
      cause = machine.trouble();
      reason += ": " + trouble();
    }
    Receipt receipt = pending.receipt;
    return new PublishException(receipt.id(), receipt.topic(), reason, pending.writes() > 0, cause);
  }

  private String trouble() {
    BrokerException cause = machine.trouble();
    return cause == null ? "the broker is slow or is blocking publishers" : cause.getMessage();
  }

  /** Says why the broker takes no messages, if that is so. */
  synchronized Optional<String> stall() {
    return machine.isStalled()
        ? Optional.of("sending to " + target + " is held up: " + trouble())
        : Optional.empty();
  }

  /** Returns the outcomes that are still open. */
  synchronized List<CompletableFuture<Receipt>> unanswered() {
    return machine.unreported().map(entry -> ((Pending) entry).outcome).toList();
  }

  synchronized boolean isEmpty() {
    return machine.isEmpty();
  }

  /** Fails whatever is left. */
  void close() {
    fire(m -> {
      closed = true;
      m.unreported().toList().forEach(m::abandon);
      m.connected(false);
    });
  }
}
