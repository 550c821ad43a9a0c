package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.Health;
import dev.tidings.internal.simulation.Event.Kind;
import dev.tidings.internal.simulation.Link.Delivery;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The nine rules of the engine. It sees what a broker, a handler and an operator would. */
final class Rules {
  /** A rule has been broken. */
  static final class Breach extends RuntimeException {
    Breach(int rule, String what) {
      super("rule " + rule + ": " + what, null, false, false);
    }
  }

  private final Simulation world;
  private final Clock clock;
  private final Scenario scenario;

  /** The message that each key of each channel was last set to. */
  private final Map<String, Event> applied = new HashMap<>();

  /** The keys that a frozen handler or a failed publish may have left on any message. */
  private final Set<String> excused = new HashSet<>();

  /** Who last started a handler on each channel. */
  private final Map<ModelQueue, Worker> lastToStart = new HashMap<>();

  private long faultsUntil = -1;

  /** Faults that no message caused. Enough of them, at the right moments, look like a killer. */
  private int externalFaults;

  private long lastMove;
  private long lastSuccess;
  private long lastExcuse;

  Rules(Simulation world) {
    this.world = world;
    this.clock = world.clock;
    this.scenario = world.scenario;
  }

  private static void require(boolean holds, int rule, Object subject, String what) {
    if (!holds) {
      throw new Breach(rule, subject + " " + what);
    }
  }

  void fault(long lasting) {
    faultsUntil = Math.max(faultsUntil, clock.now + lasting);
  }

  void externalFault(long lasting) {
    externalFaults++;
    fault(lasting);
  }

  void confirmed(Event event) {
    event.confirmed = true;
    require(event.stored, 1, event, "was confirmed, and the queue never had it");
  }

  void publishFailed(Event event, int writes) {
    event.failed = true;
    excused.add(key(event));
    require(writes > 0 || !event.stored, 1, event, "was stored, and is said not to be");
  }

  void publishIsOver(Event event) {
    require(event.confirmed || event.failed, 9, event, "has outlived its publish timeout");
  }

  void removed(Event event) {
    event.copies--;
    lastMove = clock.now;
    require(event.copies > 0 || event.isSettled(), 1, event, "is gone, and was never handled");
  }

  void parkedByBroker(Event event) {
    event.parked = true;
    require(
        event.kind == Kind.KILLER
            || externalFaults >= 3
            || world.killers() > 2
            || scenario.channels > 1,
        2,
        event,
        "was charged until the broker parked it");
  }

  void parking(Delivery job, Worker.Failure failure) {
    Event event = job.stored.event;
    job.started = true;
    if (failure == null) {
      require(event.kind == Kind.KILLER || externalFaults >= 3, 2, event, "is parked as a killer");
      return;
    }
    require(
        failure.attempts <= scenario.delays.size() || clock.now >= world.outageUntil,
        8,
        event,
        "is parked in the outage that spared it");
    require(event.starts > 0, 2, event, "is parked untried");
    require(!failure.outOfMemory, 6, event, "is parked for the process's lack of memory");
    require(
        job.link.streak < 100 + scenario.policy.concurrency() || event.kind == Kind.HOPELESS,
        8,
        event,
        "is parked in an outage");
  }

  void timedOut(Link link) {
    boolean running = link.instance.workers.stream().anyMatch(worker -> !worker.timedOut);
    require(
        running || link.instance.wellFor() < 1800 * SECONDS, 4, "a delivery", "was held too long");
    externalFault(SECONDS);
  }

  void started(Worker worker) {
    Delivery job = worker.job;
    Event event = worker.event;
    event.starts++;
    lastMove = clock.now;
    int running = 0;
    for (Worker other : worker.instance.workers) {
      if (!other.timedOut && !other.task.reading()) {
        running++;
        require(job.record == 0 && other.job.record == 0, 2, event, "runs beside a suspect");
      }
      require(
          !scenario.ordered()
              || other.task.reading()
              || !other.event.key.equals(event.key)
              || (other.timedOut
                  && clock.now - other.job.arrivedAt() > 120 * SECONDS
                  && scenario.theme == Scenario.Theme.LONG),
          3,
          event,
          "runs beside another of its key");
    }
    require(running < scenario.policy.concurrency(), 5, event, "has no worker of its own");
    if (scenario.ordered()) {
      ModelQueue.Receiver receiver = job.receiver[0];
      Worker last = lastToStart.put(job.link.queue, worker);
      require(
          receiver.isOpen()
              || last == null
              || last.job.receiver[0] == receiver
              || last.startedAt < receiver.closedAt,
          3,
          event,
          "starts after another instance has taken over");
    }
  }

  void succeeded(Worker worker) {
    Event event = worker.event;
    require(event.successes++ == 0 || faultsUntil >= event.publishedAt, 4, event, "is repeated");
    worker.job.link.streak = 0;
    lastSuccess = clock.now;
    applied.put(key(event), event);
    if (worker.startedAt < worker.instance.thawedAt) {
      excused.add(key(event));
    }
  }

  private static String key(Event event) {
    return event.channel + event.key;
  }

  /** Checks what must hold at every moment. */
  void afterStep() {
    boolean allUp = true;
    for (Instance instance : world.instances) {
      for (Link link : instance.links) {
        if (instance.alive) {
          checkMemory(link);
          checkHoarding(link);
        }
      }
      allUp &= instance.alive && instance.wellFor() > 0;
    }
    if (!allUp) {
      lastMove = clock.now;
    } else if (clock.now - lastMove > 62 * SECONDS && clock.now - lastExcuse > SECONDS) {
      // A hand-over in the middle of it takes a moment.
      lastExcuse =
          isStandstillExplained() ? clock.now : Math.max(lastExcuse, lastMove + 62 * SECONDS);
      require(
          clock.now - lastExcuse < 5 * SECONDS, 9, "every instance", "is UP, and nothing moves");
    }
    if (scenario.theme == Scenario.Theme.OUTAGE) {
      checkOutage();
    }
  }

  private void checkMemory(Link link) {
    long bound =
        scenario.policy.memory() + 2L * scenario.policy.concurrency() * scenario.messageBytes;
    if (link.held.size() * scenario.messageBytes <= bound) {
      return;
    }
    long waiting =
        link.held.stream().filter(job -> !job.spooled && !job.started).count();
    require(waiting * scenario.messageBytes <= bound, 6, waiting + " messages", "wait on the heap");
    ModelQueue.Receiver receiver = link.receiver;
    if (receiver != null && receiver.isOpen() && !receiver.isFixed()) {
      // Past the bound, the credit must run out, or the client's thread would have to stop reading.
      long fresh = link.held.stream().filter(job -> !job.started).count();
      long since = Math.min(
          link.instance.wellFor(),
          clock.now - link.held.get(link.held.size() - 1).arrivedAt());
      require(
          since < SECONDS
              || fresh == 0
              || receiver.window.messages() * scenario.messageBytes
                  <= 4 * bound + (link.held.size() - fresh) * scenario.messageBytes,
          5,
          "a window of " + receiver.window.messages(),
          "stays open past the memory bound");
    }
  }

  private void checkHoarding(Link link) {
    long patience = 6 * SECONDS;
    if (scenario.ordered() || link.instance.wellFor() < patience) {
      return;
    }
    for (Delivery job : link.held) {
      if (clock.now - job.arrivedAt() < patience) {
        break;
      }
      require(job.started || job.record != 0, 7, job.stored.event, "is hoarded");
    }
    ModelQueue.Stored unseen = link.receiver == null ? null : link.receiver.readAhead.peek();
    if (unseen != null) {
      require(
          clock.now - unseen.sentAt < 10 * patience, 7, unseen.event, "is hoarded by the client");
    }
  }

  /** Whether each channel has no work, or an instance that says why it does not move. */
  private boolean isStandstillExplained() {
    return world.queues.stream().allMatch(queue -> {
      boolean work = queue.waiting() > 0
          || (scenario.ordered()
              && queue.receivers.stream().anyMatch(each -> !each.unacknowledged.isEmpty()));
      return !work
          || world.instances.stream()
              .flatMap(instance -> instance.links.stream())
              .anyMatch(
                  link -> link.queue == queue && link.instance.health(link) != Health.State.UP);
    });
  }

  private void checkOutage() {
    long lives = world.lives;
    long most = Math.max(100, Math.min(2000, (32 << 20) / scenario.messageBytes));
    long bound =
        lives * (most + 2L * scenario.policy.concurrency()) + clock.now / (20 * SECONDS) * lives;
    require(
        lastSuccess >= world.outageUntil || clock.now < world.outageUntil + 65 * SECONDS,
        9,
        "the end of the outage",
        "goes unseen");
    int waiting = world.queues.get(0).retries();
    require(waiting <= bound, 8, waiting + " messages", "wait for a retry");
    for (Instance instance : world.instances) {
      Link link = instance.links.get(0);
      // One that has had nothing to try for a while cannot know whether the outage goes on.
      link.lastHeld = link.held.isEmpty() ? link.lastHeld : clock.now;
      link.streak = clock.now - link.lastHeld > 39 * SECONDS ? 0 : link.streak;
      require(
          !instance.alive
              || link.streak < 100 + scenario.policy.concurrency()
              || instance.health(link) != Health.State.UP,
          9,
          "an instance",
          "is UP in an outage");
    }
  }

  /** Checks what must hold once everything has had its time. */
  void atEnd() {
    require(world.isOver(), 9, "the work", "never ends");
    Map<String, Event> newest = new HashMap<>();
    for (Event event : scenario.events) {
      require(!event.confirmed || event.isSettled(), 1, event, "is never handled");
      require(event.copies == 0, 9, event, "waits for ever");
      if (event.successes > 0 && event.kind != Kind.SKIPPED && !event.parked) {
        newest.put(key(event), event);
      }
    }
    if (scenario.ordered()) {
      for (Event event : scenario.events) {
        Event last = applied.get(key(event));
        if (event == newest.get(key(event)) && !excused.contains(key(event))) {
          require(last.number >= event.number, 3, event, "is overwritten by the older " + last);
        }
      }
    }
  }
}
