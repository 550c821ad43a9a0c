package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.MILLIS;
import static dev.tidings.internal.receive.machine.Policy.SECONDS;

import dev.tidings.internal.receive.machine.Consumer.Block;
import dev.tidings.internal.receive.machine.Consumer.State;
import dev.tidings.spi.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides when a consumer opens, resizes, acknowledges, gives deliveries back and closes. */
final class FlowControl {
  /** After ten seconds of silence, a broker gives an ordered group's turn to the next instance. */
  private static final long SILENCE = 8 * SECONDS;

  /**
   * RabbitMQ takes a delivery back after 30 minutes, with everything else that its consumer has.
   */
  private static final long LONGEST_HOLD = 27 * 60 * SECONDS;

  private final Policy policy;
  private final Scheduler scheduler;
  private final Effects effects;

  FlowControl(Policy policy, Scheduler scheduler, Effects effects) {
    this.policy = policy;
    this.scheduler = scheduler;
    this.effects = effects;
  }

  void tick(Consumer consumer, long now) {
    acknowledge(consumer);
    if (policy.ordered() && consumer.isReceiving() && consumer.running > 0) {
      scheduler.ping(consumer, now);
      if (consumer.nextPing == Long.MAX_VALUE && now - consumer.silentSince >= SILENCE) {
        end(consumer, "the broker does not answer", now);
      }
    }
    if (consumer.isReceiving() && !consumer.history && isExpiring(consumer, now)) {
      consumer.block = Block.EXPIRY;
    }
    if (consumer.state == State.OPEN && consumer.shares() && isHoarding(consumer, now)) {
      consumer.sizer.reset();
      consumer.mostRunning = 0;
      consumer.starved = true;
      giveBack(consumer, now);
    }
  }

  /** Moves a consumer one state towards what is wanted of it. */
  void steer(Consumer consumer, boolean paused, long now) {
    boolean wanted = !paused && !consumer.held;
    boolean leaving = !wanted || consumer.block == Block.EXPIRY;
    if (consumer.state == State.CLOSED) {
      if (wanted && consumer.connected && effects.isDue(consumer.reopenAt, now)) {
        effects.add(consumer.open());
      }
    } else if (leaving
        && consumer.isReceiving()
        && (policy.mode() == Policy.Mode.BROADCAST || !consumer.isBusy(now))) {
      end(consumer, null, now);
    } else if (consumer.state != State.OPEN) {
      return;
    } else if (leaving && consumer.shares()) {
      if (consumer.window.messages() > 0 || isHoldingWork(consumer)) {
        giveBack(consumer, now);
      }
    } else if (consumer.block == Block.RESIZE) {
      if (!policy.ordered() || !consumer.isBusy(now)) {
        giveBack(consumer, now);
      }
    } else {
      Window window = scheduler.windowFor(consumer, now);
      if (!window.equals(consumer.window)) {
        consumer.state = State.RESIZING;
        consumer.window = window;
        effects.add(new Effect.Resize(consumer, window));
      }
    }
  }

  private boolean isHoldingWork(Consumer consumer) {
    return consumer.block == Block.RESIZE || consumer.ready.stream().anyMatch(this::canGoBack);
  }

  private void giveBack(Consumer consumer, long now) {
    drop(consumer, job -> policy.ordered() || canGoBack(job), now);
    acknowledge(consumer);
    effects.add(new Effect.GiveBack(consumer, List.copyOf(consumer.jobs)));
    consumer.state = State.GIVING_BACK;
    consumer.block = consumer.block == Block.RESIZE ? Block.NONE : consumer.block;
    consumer.window = new Window(0, 0);
    consumer.takingOver = true;
  }

  /** Closes a consumer that is open or opening, for a fault if there is a cause. */
  void end(Consumer consumer, @Nullable String cause, long now) {
    if (consumer.state != State.CLOSED && consumer.state != State.CLOSING) {
      if (cause != null) {
        consumer.lost(cause, now);
      } else if (policy.ordered() && !consumer.jobs.isEmpty()) {
        consumer.closes++;
      }
      acknowledge(consumer);
      drop(consumer, job -> true, now);
      consumer.state = State.CLOSING;
      effects.add(new Effect.Close(consumer, cause));
    }
  }

  void acknowledgeIfDue(Consumer consumer, long now) {
    int held = consumer.jobs.size() + consumer.done.size();
    // Each acknowledgement is a write to the broker's disk, so they gather.
    if (consumer.done.size() * 8 >= consumer.window.messages() || consumer.isolating) {
      acknowledge(consumer);
    } else if (!consumer.done.isEmpty() && held * 4 > consumer.window.messages() * 3) {
      effects.isDue(now + 20 * MILLIS, now);
    }
  }

  private void acknowledge(Consumer consumer) {
    if (!consumer.done.isEmpty()) {
      effects.add(consumer.acknowledge());
    }
  }

  private void drop(Consumer consumer, Predicate<Job> chosen, long now) {
    List<Job> unused = new ArrayList<>();
    for (Job job : consumer.jobs.stream().filter(chosen).toList()) {
      boolean running = scheduler.tasks.stream().anyMatch(task -> task.job.equals(job));
      consumer.remove(job, Job.State.DROPPED, now);
      if (!running) {
        unused.add(job);
        scheduler.endIsolation(job, true, now);
        if (!job.hanging) {
          scheduler.leaveKey(consumer, job);
        }
      }
    }
    if (consumer.block == Block.EXPIRY) {
      scheduler.freeHangingKeys();
    }
    consumer.ready.removeIf(job -> job.state == Job.State.DROPPED);
    consumer.unread.removeIf(job -> job.state == Job.State.DROPPED);
    effects.add(new Effect.Discard(unused));
  }

  private boolean isExpiring(Consumer consumer, long now) {
    long limit = LONGEST_HOLD - (policy.ordered() ? consumer.longestRun : 0);
    return policy.mode() != Policy.Mode.BROADCAST
        && consumer.jobs.stream()
            .takeWhile(job -> now - job.arrivedAt >= limit)
            .anyMatch(job -> job.state != Job.State.ACTIVE);
  }

  private boolean isHoarding(Consumer consumer, long now) {
    return consumer.ready.stream()
        .filter(this::canGoBack)
        .limit(1)
        .anyMatch(job -> now - job.arrivedAt >= Scheduler.PATIENCE);
  }

  private boolean canGoBack(Job job) {
    return job.state == Job.State.WAITING && !job.kept && !scheduler.isIsolated(job);
  }
}
