package dev.tidings.rabbitmq;

import com.rabbitmq.client.GetResponse;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the queues that have no consumer from being lost to an operator's policy, and reports it
 * when one is. AMQP cannot read a policy, so this is done in any case.
 *
 * <p>Only fetching a message renews a quorum queue's {@code expires}. That counts as a delivery of
 * its oldest message, so it is done seldom, and only where a delivery limit would move that message
 * on rather than delete it.
 */
final class QueueKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QueueKeeper.class);
  private static final long QUICK = TimeUnit.SECONDS.toNanos(2);

  /** A little less than the time between two declarations of a group. */
  private static final long SLOW = TimeUnit.SECONDS.toNanos(50);

  private final Control control;
  private final Wire.Opener wires;
  private final Map<String, Kept> groups = new ConcurrentHashMap<>();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Wire.THREADS, new ThreadPoolExecutor.DiscardPolicy());

  QueueKeeper(Control control, Wire.Opener wires) {
    this.control = control;
    this.wires = wires;
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Returns the keeper of one group's queues. */
  Kept of(Group group) {
    return groups.computeIfAbsent(Layout.exchange(group), name -> new Kept(group));
  }

  /** Stops keeping a group that is being deleted. */
  void forget(Group group) {
    groups.remove(Layout.exchange(group));
  }

  /** Lets a move of dead letters finish, which would otherwise be repeated. */
  void finish() {
    timer.shutdown();
    try {
      var unused = timer.awaitTermination(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  final class Kept {
    private final Group group;
    private final DeadLetterQueues letters;
    private final Set<DelayTier> tiers = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> renewedAt = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean scheduled = new AtomicBoolean();

    /**
     * A short {@code expires} soon shows, by deleting an empty queue. The longer none has shown,
     * the more seldom are the dead letters renewed.
     */
    private volatile long calmSince = System.nanoTime();

    private Kept(Group group) {
      this.group = group;
      this.letters = new DeadLetterQueues(group, control);
    }

    /** Reports the queues that have gone, before they are declared again. */
    void inspect() throws BrokerException {
      for (String queue : renewedAt.keySet()) {
        if (isDue(queue, SLOW) && control.queue(queue).isEmpty()) {
          missing(queue);
        }
      }
    }

    /** Renews what is due, in the background. */
    void keep(Set<Duration> delays) {
      delays.forEach(this::uses);
      later(0, () -> {
        for (DelayTier tier : tiers) {
          // No more than once while a retry waits, or a delivery limit would send it early.
          renew(tier.queue(group), Math.max(SLOW, tier.longest().toNanos()));
        }
        tend();
      });
    }

    void uses(Duration delay) {
      if (!delay.isZero()) {
        tiers.add(DelayTier.of(delay));
      }
    }

    /** Runs before a dead letter is sent, since an empty queue may be about to expire. */
    void beforeLetter() throws BrokerException {
      if (!scheduled.get() && renew(letters.parked, 0)) {
        letters.expect(true);
        tendSoon();
      }
    }

    private void tend() throws BrokerException {
      if (letters.haveVanished()) {
        report("For " + group + ", " + DeadLetterQueues.VANISHED);
      }
      var resting = control.queue(letters.parked);
      if (resting.isEmpty()) {
        return;
      }
      boolean moved = true;
      if (letters.waiting(letters.dead) > 0) {
        moved = letters.moveOn(wires, this::inspectArrival);
      } else {
        renew(letters.dead, SLOW);
      }
      // Otherwise a letter that a delivery limit pushed out could not come back.
      if (moved && resting.get().getConsumerCount() == 0) {
        renew(letters.parked, QUICK / 2);
      }
      if (letters.waiting(letters.parked) + letters.waiting(letters.dead) > 0) {
        letters.expect(true);
        if (letters.waiting(letters.parked) + letters.waiting(letters.dead) == 0) {
          letters.expect(false); // Someone took the last ones meanwhile.
        }
        tendSoon();
      }
    }

    private void tendSoon() {
      long pause = Math.min(SLOW, Math.max(QUICK, (System.nanoTime() - calmSince) / 30));
      if (scheduled.compareAndSet(false, true)) {
        later(pause, () -> {
          scheduled.set(false);
          tend();
        });
      }
    }

    private void inspectArrival(Received letter) {
      String reason = String.valueOf(Messages.brokersHeader(letter, "x-first-death-reason"));
      if (letters.parked.equals(
              String.valueOf(Messages.brokersHeader(letter, "x-first-death-queue")))
          && !reason.equals("delivery_limit")) {
        calmSince = System.nanoTime();
        report("A policy removes dead letters from " + letters.parked + " (" + reason
            + "). They are put back while an instance runs, but can be lost. Exempt "
            + Layout.exchange(group) + ".* from that policy");
      }
    }

    /**
     * Fetches and gives back a queue's oldest message, if that is due. Returns false if the queue
     * is missing.
     */
    private boolean renew(String queue, long interval) throws BrokerException {
      try {
        if (isDue(queue, interval)) {
          control.call(amqp -> {
            GetResponse oldest = amqp.basicGet(queue, false);
            if (oldest != null) {
              amqp.basicNack(oldest.getEnvelope().getDeliveryTag(), false, true);
            }
            return queue;
          });
          renewedAt.put(queue, System.nanoTime());
        }
        return true;
      } catch (BrokerException e) {
        if (!e.isRefusal()) {
          throw e;
        }
        return false;
      }
    }

    private boolean isDue(String queue, long interval) {
      Long last = renewedAt.get(queue);
      return last == null || System.nanoTime() - last >= interval;
    }

    private void missing(String queue) {
      renewedAt.remove(queue);
      calmSince = System.nanoTime();
      report("The queue " + queue
          + " was deleted, with any messages in it. If a policy's expires did that, exempt "
          + Layout.exchange(group) + ".* from it");
    }

    private void report(String trouble) {
      if (reported.add(trouble)) {
        LOG.error("{}", trouble);
      }
    }

    private void later(long nanos, Errors.Step step) {
      var unused = timer.schedule(
          () -> {
            try {
              if (equals(groups.get(Layout.exchange(group))) && !timer.isShutdown()) {
                step.run();
              }
            } catch (BrokerException e) {
              LOG.debug("Keeping the queues of {} is left for the next round", group, e);
              tendSoon();
            }
          },
          nanos,
          TimeUnit.NANOSECONDS);
    }
  }
}
