package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.MILLIS;
import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.Health;
import dev.tidings.internal.receive.machine.Effect;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import dev.tidings.internal.simulation.Link.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One life of a process: a real {@link ReceiveMachine}, with a model of its driver and network. */
final class Instance {
  final Simulation world;
  final int life;
  final List<Link> links = new ArrayList<>();
  final List<Worker> workers = new ArrayList<>();
  boolean alive = true;
  boolean stopping;
  int connection;

  /** Whether packets get through. */
  boolean reachable = true;

  /** When it was last frozen or cut off, and so could not act. */
  long troubleUntil;

  long thawedAt;

  private final Clock clock;
  private final ReceiveMachine machine;
  private final List<Runnable> whileFrozen = new ArrayList<>();
  private final List<Consumer<ReceiveMachine>> unanswered = new ArrayList<>();
  private boolean connected = true;
  private boolean frozen;
  private long lastOut;
  private long lastIn;

  Instance(Simulation world) {
    this.world = world;
    this.life = world.lives;
    this.clock = world.clock;
    this.machine = new ReceiveMachine(world.scenario.policy);
    world.queues.forEach(queue -> links.add(new Link(this, queue, machine.addConsumer())));
    fire(m -> {
      links.forEach(link -> m.connected(link.consumer, true));
      m.pause(false);
    });
  }

  /** Runs something in this process, as soon as it can run at all. */
  void locally(Runnable action) {
    if (alive && frozen) {
      whileFrozen.add(action);
    } else if (alive) {
      action.run();
    }
  }

  void fire(Consumer<ReceiveMachine> events) {
    locally(() -> {
      machine.at(clock.now);
      events.accept(machine);
      machine.step().forEach(this::carryOut);
      if (stopping && machine.isClosed() && machine.isQuiet()) {
        exit();
      }
    });
  }

  private void carryOut(Effect effect) {
    if (!(effect instanceof Effect.Wake)) {
      world.log(this, effect);
    }
    if (effect instanceof Effect.OnBroker onBroker) {
      links.stream()
          .filter(link -> link.consumer.equals(onBroker.consumer()))
          .forEach(link -> link.add(onBroker));
    } else if (effect instanceof Effect.Wake wake) {
      clock.after(wake.at() - clock.now, () -> fire(ReceiveMachine::tick));
    } else if (effect instanceof Effect.Run run) {
      workers.add(new Worker(this, run.task()));
    } else if (effect instanceof Effect.Interrupt interrupt) {
      workers.stream()
          .filter(worker -> worker.task.equals(interrupt.task()))
          .forEach(worker -> worker.interrupt(interrupt.timedOut()));
    } else if (effect instanceof Effect.Spool spool) {
      ((Delivery) spool.job()).spooled = true;
    } else if (effect instanceof Effect.Discard discard) {
      links.forEach(link -> link.held.removeAll(discard.jobs()));
    } else if (effect instanceof Effect.RecordStart start) {
      record((Delivery) start.job(), start.exclusive());
    } else if (effect instanceof Effect.EndIsolation end) {
      erase((Delivery) end.job(), end.harmless());
    }
  }

  private void record(Delivery job, boolean exclusive) {
    int number = ++world.records;
    job.record = number;
    job.exclusive = exclusive;
    Set<Integer> starts = world.starts(job.stored);
    request(
        () -> {
          int earlier = starts.size();
          starts.add(number);
          return m -> m.recorded(job, earlier);
        },
        m -> m.recorded(job, 0));
  }

  private void erase(Delivery job, boolean harmless) {
    int number = job.record;
    job.record = 0;
    job.exclusive = false;
    request(
        () -> {
          world.starts(job.stored).removeIf(start -> harmless && start == number);
          return ReceiveMachine::erased;
        },
        ReceiveMachine::erased);
  }

  /** Has the broker do something and answer, unless the connection is lost first. */
  void request(Supplier<Consumer<ReceiveMachine>> onBroker, Consumer<ReceiveMachine> onLoss) {
    if (!connected) {
      clock.after(MILLIS, () -> fire(onLoss));
      return;
    }
    // Each request needs an identity of its own.
    Consumer<ReceiveMachine> pending = onLoss.andThen(m -> {});
    unanswered.add(pending);
    int sentOn = connection;
    lastOut = Math.max(lastOut, clock.now + clock.latency());
    clock.after(lastOut - clock.now, () -> {
      if (sentOn == connection && reachable) {
        Consumer<ReceiveMachine> reply = onBroker.get();
        answer(m -> {
          if (unanswered.remove(pending)) {
            reply.accept(m);
          }
        });
      }
    });
  }

  /** Sends something from the broker. What has arrived is still read after the connection ends. */
  void answer(Consumer<ReceiveMachine> events) {
    int sentOn = connection;
    lastIn = Math.max(lastIn, clock.now + clock.latency());
    clock.after(lastIn - clock.now, () -> {
      if (sentOn == connection && reachable) {
        fire(events);
      }
    });
  }

  /** Breaks the connection, which each side notices in its own time. */
  void cut(long brokerNotices, long clientNotices) {
    if (!reachable) {
      return;
    }
    world.log(this, "cut");
    reachable = false;
    long both = Math.max(brokerNotices, clientNotices);
    troubleUntil = Math.max(troubleUntil, clock.now + both + SECONDS);
    world.rules.externalFault(both + SECONDS);
    List<ModelQueue.Receiver> receivers = receivers();
    clock.after(brokerNotices, () -> receivers.forEach(receiver -> receiver.close(false)));
    clock.after(
        clientNotices,
        () -> fire(m -> {
          connected = false;
          links.forEach(link -> m.connected(link.consumer, false));
          List<Consumer<ReceiveMachine>> failed = List.copyOf(unanswered);
          unanswered.clear();
          failed.forEach(onLoss -> onLoss.accept(m));
          clock.after(clock.between(50 * MILLIS, SECONDS), () -> fire(this::reconnect));
        }));
  }

  private void reconnect(ReceiveMachine m) {
    connection++;
    connected = reachable = true;
    for (Link link : links) {
      link.receiver = null;
      m.connected(link.consumer, true);
    }
  }

  private List<ModelQueue.Receiver> receivers() {
    return links.stream()
        .map(link -> link.receiver)
        .filter(open -> open != null)
        .toList();
  }

  /** Stops the process for a while. A broker drops one that is silent for ten seconds. */
  void freeze(long time) {
    if (frozen) {
      return;
    }
    world.log(this, "frozen");
    frozen = true;
    thawedAt = clock.now + time;
    troubleUntil = Math.max(troubleUntil, thawedAt);
    world.rules.externalFault(time);
    if (time > 10 * SECONDS) {
      clock.after(10 * SECONDS, () -> cut(0, time - 10 * SECONDS + clock.between(0, 300 * MILLIS)));
    }
    clock.after(time, () -> {
      frozen = false;
      List<Runnable> missed = List.copyOf(whileFrozen);
      whileFrozen.clear();
      missed.forEach(this::locally);
    });
  }

  void crash() {
    if (alive) {
      world.log(this, "crashed");
      alive = reachable = false;
      world.rules.fault(SECONDS);
      List<ModelQueue.Receiver> receivers = receivers();
      clock.after(clock.latency(), () -> receivers.forEach(receiver -> receiver.close(false)));
      world.replace(this);
    }
  }

  /** Closes the bus, as on SIGTERM. */
  void stop() {
    if (!stopping) {
      stopping = true;
      fire(m -> m.pause(true));
      clock.after(
          20 * SECONDS,
          () -> fire(m -> {
            world.rules.externalFault(2 * SECONDS);
            m.abort();
            clock.after(SECONDS, this::crash);
          }));
    }
  }

  private void exit() {
    alive = false;
    world.replace(this);
  }

  Health.State health(Link link) {
    machine.at(clock.now);
    return machine.health(link.consumer, "", "").state();
  }

  boolean isConnected() {
    return connected;
  }

  /** Returns for how long it has been able to act, and reach the broker. */
  long wellFor() {
    return reachable && !frozen ? clock.now - troubleUntil : 0;
  }
}
