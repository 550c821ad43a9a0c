package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.MILLIS;
import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.internal.publish.machine.Entry;
import dev.tidings.internal.publish.machine.SendMachine;
import dev.tidings.spi.BrokerException;
import java.util.function.Consumer;

/** Drives a real {@link SendMachine} towards one model queue. */
final class Publisher {
  static final long TIMEOUT = 30 * SECONDS;

  private static final class Publish extends Entry {
    final Event event;

    Publish(Event event, long bytes, long deadline) {
      super(bytes, deadline);
      this.event = event;
    }
  }

  private final Simulation world;
  private final Clock clock;
  private final ModelQueue queue;
  private final BrokerException rejection = BrokerException.unreachable("rejected", null);
  private final SendMachine machine = new SendMachine();

  /** What was written on an earlier connection never arrives. */
  private int connection;

  /** The number of a message that breaks each sender, if there is one. */
  private final int breaker;

  private long lastArrival;
  private long rejectsUntil;
  private boolean ticking;

  Publisher(Simulation world, ModelQueue queue) {
    this.world = world;
    this.clock = world.clock;
    this.queue = queue;
    this.breaker =
        world.scenario.theme == Scenario.Theme.FAULTS && clock.chance(0.02) ? clock.upTo(20) : -1;
    fire(m -> m.connected(true));
  }

  void publish(Event event) {
    event.publishedAt = clock.now;
    // One that waited for room elsewhere has less time left than those before it.
    long timeout = clock.chance(0.1) ? clock.between(SECONDS, TIMEOUT) : TIMEOUT;
    fire(m -> m.submit(new Publish(event, world.scenario.messageBytes, clock.now + timeout)));
    clock.after(timeout + 200 * MILLIS, () -> world.rules.publishIsOver(event));
  }

  void cut(long away) {
    connection++;
    fire(m -> m.connected(false));
    int cut = connection;
    clock.after(away, () -> {
      if (cut == connection) {
        fire(m -> m.connected(true));
      }
    });
  }

  void reject(long time) {
    rejectsUntil = clock.now + time;
  }

  boolean isIdle() {
    return machine.isEmpty();
  }

  private void fire(Consumer<SendMachine> events) {
    machine.at(clock.now);
    events.accept(machine);
    machine.step().forEach(this::carryOut);
    if (!ticking && !machine.isEmpty()) {
      ticking = true;
      clock.after(100 * MILLIS, () -> {
        ticking = false;
        fire(SendMachine::tick);
      });
    }
  }

  private void carryOut(SendMachine.Effect effect) {
    if (effect instanceof SendMachine.Open open) {
      onWire(() -> fire(m -> m.opened(open.generation())));
    } else if (effect instanceof SendMachine.Write write) {
      write.batch().forEach(entry -> onWire(() -> arrive(write.generation(), (Publish) entry)));
      clock.after(clock.latency(), () -> fire(m -> m.written(write.generation())));
    } else if (effect instanceof SendMachine.Confirm confirm) {
      world.rules.confirmed(((Publish) confirm.entry()).event);
    } else if (effect instanceof SendMachine.Fail fail) {
      world.rules.publishFailed(((Publish) fail.entry()).event, fail.entry().writes());
    }
  }

  private void arrive(int sender, Publish publish) {
    if (publish.event.number == breaker) {
      world.rules.fault(TIMEOUT);
      fire(m -> m.failed(sender, rejection));
      return;
    }
    boolean rejected = clock.now < rejectsUntil && clock.chance(0.5);
    if (!rejected || clock.chance(0.7)) {
      queue.store(publish.event, 0, 0);
    }
    if (rejected || publish.writes() > 1) {
      world.rules.fault(0);
    }
    int sentOn = connection;
    // Answers may overtake each other.
    clock.after(clock.latency(), () -> {
      if (sentOn == connection) {
        fire(
            rejected
                ? m -> m.refused(sender, publish, rejection)
                : m -> m.confirmed(sender, publish));
      }
    });
  }

  private void onWire(Runnable arrival) {
    int sentOn = connection;
    lastArrival = Math.max(lastArrival, clock.now + clock.latency());
    clock.after(lastArrival - clock.now, () -> {
      if (sentOn == connection) {
        arrival.run();
      }
    });
  }
}
