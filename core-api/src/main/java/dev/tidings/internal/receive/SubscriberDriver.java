package dev.tidings.internal.receive;

import static java.util.Objects.requireNonNull;

import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.receive.machine.Effect;
import dev.tidings.internal.receive.machine.Policy;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import dev.tidings.internal.receive.machine.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives the {@link ReceiveMachine} of one subscriber. Any thread feeds it events under one lock,
 * and the effects are handed to other threads, so that no event waits for a broker or a handler.
 */
final class SubscriberDriver {
  private static final Logger LOG = LoggerFactory.getLogger(SubscriberDriver.class);

  final List<ConsumerDriver> consumers = new CopyOnWriteArrayList<>();
  final Threads threads;

  private final String name;
  private final Duration timeout;
  private final ReceiveMachine machine;
  private final Quarantine quarantine;
  private final StartLog startLog;

  /** The machine bounds how many of them run. */
  private final ExecutorService workers;

  private int waiters;

  /** An error that may have lost effects, until the machine has started afresh. */
  private volatile @Nullable Throwable broken;

  SubscriberDriver(String name, Policy policy, Threads threads, Quarantine quarantine) {
    this.name = name;
    this.threads = threads;
    this.timeout = Duration.ofNanos(policy.timeout());
    this.machine = new ReceiveMachine(policy);
    this.quarantine = quarantine;
    this.startLog = new StartLog(this, quarantine);
    this.workers = Executors.newCachedThreadPool(Threads.named("tidings-" + name));
  }

  void fire(Consumer<ReceiveMachine> events) {
    fire(events, false);
  }

  /** Applies events. A worker that is free keeps one new task for itself, which saves a switch. */
  private @Nullable Execution fire(Consumer<ReceiveMachine> events, boolean free) {
    Execution own = null;
    try {
      List<Effect> effects;
      synchronized (this) {
        machine.at(Deadline.now());
        events.accept(machine);
        effects = machine.step();
        for (Effect effect : effects) {
          if (effect instanceof Effect.Run run) {
            Execution execution = new Execution(run.task(), this);
            job(run.task()).execution = execution;
            if (free && own == null) {
              own = execution;
            } else {
              start(execution);
            }
          } else {
            carryOut(effect);
          }
        }
        if (waiters > 0) {
          notifyAll();
        }
      }
      for (Effect effect : effects) {
        if (effect instanceof Effect.Spool spool) {
          spool((ReceivedJob) spool.job());
        }
      }
    } catch (RuntimeException | Error e) {
      broken = e;
    }
    return own;
  }

  private void carryOut(Effect effect) {
    if (effect instanceof Effect.OnBroker onBroker) {
      for (ConsumerDriver consumer : consumers) {
        if (consumer.state.equals(onBroker.consumer())) {
          consumer.carryOut(onBroker);
        }
      }
      if (effect instanceof Effect.Acknowledge done) {
        done.jobs().forEach(job -> startLog.forget((ReceivedJob) job));
      }
    } else if (effect instanceof Effect.Wake wake) {
      threads.after(Duration.ofNanos(wake.at() - Deadline.now()), () -> fire(ReceiveMachine::tick));
    } else if (effect instanceof Effect.Discard discard) {
      discard.jobs().forEach(job -> ((ReceivedJob) job).free());
    } else if (effect instanceof Effect.RecordStart start) {
      startLog.record((ReceivedJob) start.job(), start.exclusive());
    } else if (effect instanceof Effect.EndIsolation end) {
      startLog.end((ReceivedJob) end.job(), end.harmless());
    } else if (effect instanceof Effect.Warn warn) {
      threads.execute(requireNonNull(job(warn.task()).execution)::warn);
    } else if (effect instanceof Effect.Interrupt interrupt) {
      Execution execution = job(interrupt.task()).execution;
      if (execution != null && interrupt.timedOut()) {
        threads.execute(() -> guarded(() -> execution.timeOut(timeout)));
      } else if (execution != null) {
        execution.interrupt();
      }
    }
  }

  private static ReceivedJob job(Task task) {
    return (ReceivedJob) task.job();
  }

  private void spool(ReceivedJob job) {
    try {
      job.spool();
    } catch (IOException e) {
      job.owner.fail("messages past the memory bound cannot wait in a temporary file: " + e, e);
    }
  }

  /** Gives an execution a worker. */
  void start(Execution first) {
    workers.execute(() -> guarded(() -> {
      Execution next = first;
      while (next != null) {
        next = fire(next.run(), true);
      }
    }));
  }

  /** Runs work that owes the machine an event, which an error would leave it waiting for. */
  void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      broken = e;
    }
  }

  /** Opens everything again if an error, such as a lack of memory, has struck the driver itself. */
  void recover() {
    Throwable cause = broken;
    if (cause != null) {
      broken = null;
      fire(ReceiveMachine::reset);
      LOG.error("Receiving for {} failed, and starts again", name, cause);
    }
  }

  synchronized <T> T ask(Function<ReceiveMachine, T> question) {
    machine.at(Deadline.now());
    return question.apply(machine);
  }

  /** Waits for a state, and says whether it came in time. */
  synchronized boolean await(Deadline deadline, Predicate<ReceiveMachine> condition) {
    waiters++;
    try {
      return deadline.await(this, () -> condition.test(machine));
    } finally {
      waiters--;
    }
  }

  /** Waits for a paused subscriber's handlers and acknowledgements, then ends whatever is left. */
  void close(Deadline deadline) {
    if (!await(deadline, state -> state.isClosed() && state.isQuiet())) {
      LOG.warn(
          "Closing {} before it has drained; what is unfinished will be delivered again", name);
      fire(ReceiveMachine::abort);
      await(Deadline.in(Duration.ofSeconds(1)), ReceiveMachine::isClosed);
    }
    startLog.flush(Deadline.in(Duration.ofSeconds(2)));
    consumers.forEach(ConsumerDriver::detach);
    quarantine.drivers.remove(this);
    workers.shutdown();
  }
}
