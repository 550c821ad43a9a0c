package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.internal.receive.machine.Failed;
import dev.tidings.internal.receive.machine.Task;
import dev.tidings.internal.simulation.Event.Kind;
import dev.tidings.internal.simulation.Link.Delivery;
import java.util.List;

/** One task on its thread, with a handler that behaves as its message's kind says. */
final class Worker {
  static final String HANDLER = "handler";

  /** A failure with the attempts that came before it. */
  static final class Failure extends Failed {
    final int attempts;
    final boolean outOfMemory;

    Failure(Verdict verdict, long delay, int attempts, boolean outOfMemory) {
      super(HANDLER, verdict, delay, attempts == 0, outOfMemory);
      this.attempts = attempts;
      this.outOfMemory = outOfMemory;
    }
  }

  final Instance instance;
  final Task task;
  final Delivery job;
  final Event event;
  final long startedAt;
  boolean timedOut;

  private final Simulation world;
  private final int attempts;
  private boolean returned;

  Worker(Instance instance, Task task) {
    this.instance = instance;
    this.world = instance.world;
    this.task = task;
    this.job = (Delivery) task.job();
    this.event = job.stored.event;
    this.startedAt = world.clock.now;
    this.attempts = task.retry() instanceof Failure before
        ? before.attempts + (task.spent() ? 1 : 0)
        : job.stored.attempts;
    job.started = true;
    if (task.reading()) {
      later(world.clock.latency() / 10, () -> {
        instance.workers.remove(this);
        instance.fire(machine -> {
          machine.returned(task);
          machine.read(task, event.key);
        });
      });
      return;
    }
    world.rules.started(this);
    boolean hangs = event.kind == Kind.ENDLESS
        || ((event.kind == Kind.HANGING || event.kind == Kind.DEAF) && event.starts == 1);
    if (!hangs) {
      long usual = world.scenario.handlerTime;
      later(
          event.kind == Kind.SLOW
              ? world.clock.between(SECONDS, world.clock.chance(0.1) ? 65 * SECONDS : 8 * SECONDS)
              : world.clock.between(usual / 2, usual),
          this::end);
    }
  }

  private void later(long delay, Runnable action) {
    world.clock.after(delay, () -> instance.locally(action));
  }

  private void end() {
    if (returned) {
      return;
    }
    if (event.kind == Kind.KILLER) {
      instance.crash();
    } else if (event.kind == Kind.SKIPPED) {
      event.successes++;
      finish(List.of(), null);
    } else if (event.kind == Kind.HUNGRY && !job.exclusive) {
      finish(List.of(), failure(true));
    } else if (event.kind == Kind.BAD
        || event.kind == Kind.HOPELESS
        || (event.kind == Kind.FLAKY && attempts == 0)
        || world.clock.now < world.outageUntil) {
      finish(List.of(), failure(false));
    } else {
      world.rules.succeeded(this);
      finish(List.of(HANDLER), null);
    }
  }

  private Failure failure(boolean outOfMemory) {
    List<Long> delays = world.scenario.delays;
    if (delays.isEmpty() || event.kind == Kind.HOPELESS) {
      return new Failure(Failed.Verdict.HOPELESS, 0, attempts, outOfMemory);
    }
    job.link.streak += !outOfMemory && (attempts == 0 || world.scenario.ordered()) ? 1 : 0;
    return new Failure(
        attempts < delays.size()
            ? Failed.Verdict.RETRY
            : attempts == delays.size() ? Failed.Verdict.EXHAUSTED : Failed.Verdict.SPARED,
        delays.get(Math.min(attempts, delays.size() - 1)),
        attempts,
        outOfMemory);
  }

  private void finish(List<String> succeeded, Failure failure) {
    returned = true;
    instance.workers.remove(this);
    instance.fire(machine -> {
      machine.returned(task);
      if (!timedOut) {
        machine.finished(task, succeeded, failure == null ? List.of() : List.of(failure));
      }
    });
    if (job.link.receiver != job.receiver[0] || !job.receiver[0].isOpen()) {
      job.link.held.remove(job);
    }
  }

  void interrupt(boolean timeout) {
    if (task.reading()) {
      return;
    }
    if (timeout) {
      timedOut = true;
      world.rules.externalFault(0);
      Failure failure = failure(false);
      later(0, () -> instance.fire(machine -> machine.finished(task, List.of(), List.of(failure))));
    }
    long deaf = world.scenario.theme == Scenario.Theme.LONG ? 600 * SECONDS : 20 * SECONDS;
    later(event.kind == Kind.DEAF ? world.clock.between(SECONDS, deaf) : 0, () -> {
      if (!returned) {
        finish(List.of(), timedOut ? null : failure(false));
      }
    });
  }
}
