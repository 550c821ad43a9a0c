package dev.tidings.internal.receive.machine;

import dev.tidings.Health;
import dev.tidings.internal.receive.machine.Consumer.Block;
import org.jspecify.annotations.Nullable;

/** Says whether a consumer's messages can move, and if not, why. */
final class HealthCheck {
  private HealthCheck() {}

  static Health.Part of(
      Consumer consumer, Scheduler scheduler, long now, String name, String broker) {
    String trouble = consumer.trouble;
    if (!consumer.connected || (!consumer.held && (trouble != null || !consumer.everOpened))) {
      return new Health.Part(name, Health.State.DOWN, trouble != null ? trouble : "not connected");
    }
    String stall = stall(consumer, scheduler, now);
    return stall != null
        ? new Health.Part(name, Health.State.STALLED, stall)
        : new Health.Part(
            name,
            Health.State.UP,
            (consumer.held ? "waiting for its turn on broker " : "receiving from broker ")
                + broker);
  }

  private static @Nullable String stall(Consumer consumer, Scheduler scheduler, long now) {
    long stuck = scheduler.tasks.stream().filter(task -> task.reported).count();
    if (consumer.outage.reason != null) {
      return consumer.outage.reason + ", so it tries only a few messages until one succeeds";
    } else if (consumer.parkingTrouble != null) {
      return "a dead letter cannot be stored: " + consumer.parkingTrouble;
    } else if (scheduler.hanging >= Scheduler.MOST_HANGING) {
      return scheduler.hanging + " handlers have timed out and not returned";
    } else if (stuck >= consumer.policy.concurrency()) {
      return "every handler has been running for over a minute";
    } else if (stuck > 0 && scheduler.runsAlone(consumer)) {
      return "a suspect message must run alone, and a handler has been running for over a minute";
    }
    boolean keyIsStuck = consumer.policy.ordered()
        && (stuck > 0 || (consumer.running == 0 && scheduler.hasStuckKey(now)));
    long patience = keyIsStuck ? Scheduler.PATIENCE : ReceiveMachine.STUCK;
    boolean blocked = !consumer.shares()
        || consumer.isolating
        || consumer.block != Block.NONE
        || consumer.jobs.size() >= consumer.window.messages();
    return blocked
            && !consumer.jobs.isEmpty()
            && now - Math.max(consumer.lastProgress, scheduler.gate(consumer)) >= patience
        ? consumer.jobs.size()
            + " messages are held up by a handler or a retry that has taken over a minute"
        : null;
  }
}
