package dev.tidings.internal.simulation;

import dev.tidings.internal.receive.machine.Consumer;
import dev.tidings.internal.receive.machine.Effect;
import dev.tidings.internal.receive.machine.Job;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import dev.tidings.internal.simulation.ModelQueue.Stored;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Carries out one consumer's effects on a model queue, one at a time, across a network. */
final class Link {
  /** A job with its message. */
  static final class Delivery extends Job {
    final Link link;
    final Stored stored;
    final ModelQueue.Receiver[] receiver;
    boolean spooled;
    boolean started;

    /** The number of its record of a start, while it has one. */
    int record;

    boolean exclusive;

    Delivery(Link link, Stored stored, ModelQueue.Receiver[] receiver, long bytes) {
      super(stored.deliveries, bytes, stored.attempts > 0 ? Worker.HANDLER : null);
      this.link = link;
      this.stored = stored;
      this.receiver = receiver;
    }

    @Override
    public String toString() {
      return stored.event + " delivery " + stored.deliveries;
    }
  }

  final Instance instance;
  final ModelQueue queue;
  final Consumer consumer;

  /** What the instance has in memory or in files. */
  final List<Delivery> held = new ArrayList<>();

  ModelQueue.Receiver receiver;

  /** First attempts that have failed since the last success; in an ordered group, all. */
  int streak;

  long lastHeld;

  private final Simulation world;
  private final Deque<Effect.OnBroker> effects = new ArrayDeque<>();
  private boolean busy;
  private int generation;

  Link(Instance instance, ModelQueue queue, Consumer consumer) {
    this.instance = instance;
    this.world = instance.world;
    this.queue = queue;
    this.consumer = consumer;
  }

  void add(Effect.OnBroker effect) {
    effects.add(effect);
    next();
  }

  private void next() {
    if (busy || effects.isEmpty()) {
      return;
    }
    Effect.OnBroker effect = effects.remove();
    if (effect instanceof Effect.Retry retry) {
      Worker.Failure failure = (Worker.Failure) retry.failure();
      if (!retry.inPlace()) {
        copy(retry, retry.job(), failure.attempts + 1, retry.delay());
      }
    } else if (effect instanceof Effect.Defer defer) {
      copy(defer, defer.job(), ((Delivery) defer.job()).stored.attempts, defer.delay());
    } else if (effect instanceof Effect.Park park) {
      world.rules.parking((Delivery) park.job(), (Worker.Failure) park.failure());
      copy(park, park.job(), 0, 0);
    } else {
      call(effect);
      return;
    }
    next();
  }

  private void copy(Effect.OnBroker effect, Job job, int attempts, long delay) {
    Event event = ((Delivery) job).stored.event;
    boolean full = world.clock.now < world.fullUntil;
    instance.request(
        () -> {
          if (!full && effect instanceof Effect.Park) {
            event.parked = true;
          } else if (!full) {
            queue.store(event, attempts, delay);
          }
          return machine -> machine.stored(effect, job, full ? "full" : null);
        },
        machine -> {});
  }

  private void call(Effect.OnBroker effect) {
    busy = true;
    if (effect instanceof Effect.Open open) {
      generation = open.generation();
    } else if (effect instanceof Effect.Acknowledge done) {
      held.removeAll(done.jobs());
    }
    instance.request(() -> apply(effect).andThen(machine -> done()), machine -> {
      if (effect instanceof Effect.Close) {
        machine.closed(consumer);
      } else {
        machine.lost(consumer, generation, "no connection");
      }
      done();
    });
  }

  private void done() {
    busy = false;
    world.clock.after(0, () -> instance.locally(this::next));
  }

  /** Runs on the broker, and returns its answer. */
  private java.util.function.Consumer<ReceiveMachine> apply(Effect.OnBroker effect) {
    if (effect instanceof Effect.Open open) {
      ModelQueue.Receiver[] own = new ModelQueue.Receiver[1];
      own[0] = receiver = queue.open(
          open.window(),
          stored -> deliver(open, new Delivery(this, stored, own, world.scenario.messageBytes)),
          () -> {
            world.rules.timedOut(this);
            instance.answer(machine -> machine.lost(consumer, open.generation(), "timed out"));
          });
      return machine -> machine.opened(consumer, false);
    } else if (effect instanceof Effect.Close) {
      if (receiver != null) {
        receiver.close(true);
      }
      return machine -> machine.closed(consumer);
    } else if (receiver == null || !receiver.isOpen()) {
      int lost = generation;
      return machine -> machine.lost(consumer, lost, "no such consumer");
    } else if (effect instanceof Effect.Acknowledge done) {
      receiver.acknowledge(stored(done.jobs()));
      return machine -> {};
    } else if (effect instanceof Effect.Resize resize) {
      boolean changed = receiver.resize(resize.window());
      return machine -> machine.resized(consumer, changed);
    } else if (effect instanceof Effect.GiveBack back) {
      receiver.giveBack(stored(back.keep()));
      return machine -> machine.gaveBack(consumer);
    }
    return machine -> machine.pinged((Effect.Ping) effect, true);
  }

  private void deliver(Effect.Open open, Delivery delivery) {
    instance.answer(machine -> {
      held.add(delivery);
      machine.delivered(consumer, open.generation(), delivery);
    });
  }

  private static List<Stored> stored(List<Job> jobs) {
    return jobs.stream().map(job -> ((Delivery) job).stored).toList();
  }
}
