package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.spi.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** A group's queue on one channel of a model broker, as the SPI shows it. */
final class ModelQueue {
  /** One copy of an event in the queue. */
  static final class Stored {
    final Event event;
    final int attempts;
    long position;
    int deliveries;
    long sentAt;

    Stored(Event event, int attempts) {
      this.event = event;
      this.attempts = attempts;
    }
  }

  /** One receiver. */
  final class Receiver {
    final List<Stored> unacknowledged = new ArrayList<>();
    final Deque<Stored> readAhead = new ArrayDeque<>();
    private final Consumer<Stored> listener;
    private final Runnable onTimeout;
    private final List<Stored> kept = new ArrayList<>();
    Window window;
    long closedAt;

    private Receiver(Window window, Consumer<Stored> listener, Runnable onTimeout) {
      this.window = window;
      this.listener = listener;
      this.onTimeout = onTimeout;
    }

    boolean isOpen() {
      return receivers.contains(this);
    }

    boolean isFixed() {
      return scenario.ordered() && quirks.requeuesBehind();
    }

    void acknowledge(List<Stored> done) {
      for (Stored stored : done) {
        kept.remove(stored);
        if (unacknowledged.remove(stored)) {
          rules.removed(stored.event);
        }
      }
      dispatch();
    }

    boolean resize(Window next) {
      int live = unacknowledged.size() - kept.size();
      // One more may be on its way.
      int taken = live + (unacknowledged.size() < window.messages() ? 1 : 0);
      boolean newConsumer = quirks.readsAhead() && next.readAheadBytes() != window.readAheadBytes();
      if ((quirks.readsAhead() || quirks.deliveryLimit())
          && live > 0
          && (newConsumer || (next.readAheadBytes() == 0 && taken > next.messages()))) {
        return false;
      }
      if (newConsumer) {
        replace(List.of());
      }
      window = isFixed() ? window : next;
      dispatch();
      return true;
    }

    void giveBack(List<Stored> keep) {
      List<Stored> others = new ArrayList<>(unacknowledged);
      others.removeAll(keep);
      unacknowledged.retainAll(keep);
      kept.clear();
      kept.addAll(unacknowledged);
      window = new Window(0, 0);
      replace(others);
      dispatch();
    }

    /** A new consumer goes to the back, so an ordered group's turn may pass. */
    private void replace(List<Stored> others) {
      List<Stored> all = new ArrayList<>(others);
      all.addAll(readAhead);
      readAhead.clear();
      requeue(all, quirks.cleanReturnsCount());
      receivers.remove(this);
      receivers.add(this);
    }

    void close(boolean clean) {
      if (receivers.remove(this)) {
        closedAt = clock.now;
        unacknowledged.addAll(readAhead);
        requeue(unacknowledged, !clean || quirks.cleanReturnsCount());
        unacknowledged.clear();
        readAhead.clear();
        dispatch();
      }
    }

    private boolean hasRoom() {
      return unacknowledged.size() < window.messages()
          || (quirks.readsAhead()
              && readAhead.size() * scenario.messageBytes < window.readAheadBytes());
    }

    private void handOver() {
      while (!readAhead.isEmpty() && unacknowledged.size() < window.messages()) {
        Stored next = readAhead.remove();
        unacknowledged.add(next);
        listener.accept(next);
      }
    }
  }

  final List<Receiver> receivers = new ArrayList<>();
  int scheduled;

  private final Clock clock;
  private final Scenario scenario;
  private final Quirks quirks;
  private final Rules rules;
  private final List<Stored> returned = new ArrayList<>();
  private final Deque<Stored> fresh = new ArrayDeque<>();
  private long positions;
  private int next;

  ModelQueue(Clock clock, Scenario scenario, Rules rules) {
    this.clock = clock;
    this.scenario = scenario;
    this.quirks = scenario.quirks;
    this.rules = rules;
  }

  void store(Event event, int attempts, long delay) {
    Stored stored = new Stored(event, attempts);
    event.copies++;
    if (attempts == 0 && delay == 0) {
      event.stored = true;
      enqueue(stored, false);
      return;
    }
    scheduled++;
    clock.after(delay, () -> {
      scheduled--;
      enqueue(stored, quirks.retriesFirst());
    });
  }

  private void enqueue(Stored stored, boolean first) {
    stored.position = first ? - ++positions : ++positions;
    if (first) {
      returned.add(0, stored);
    } else {
      fresh.add(stored);
    }
    dispatch();
  }

  Receiver open(Window window, Consumer<Stored> listener, Runnable onTimeout) {
    Receiver receiver = new Receiver(window, listener, onTimeout);
    receivers.add(receiver);
    dispatch();
    return receiver;
  }

  private void requeue(Collection<Stored> all, boolean counts) {
    for (Stored stored : all) {
      stored.deliveries -= counts ? 0 : 1;
      if (quirks.deliveryLimit() && stored.deliveries >= 10) {
        rules.parkedByBroker(stored.event);
        rules.removed(stored.event);
      } else {
        returned.add(stored);
      }
    }
    if (!quirks.requeuesBehind()) {
      returned.sort(Comparator.comparingLong(stored -> stored.position));
    }
  }

  private void dispatch() {
    receivers.forEach(Receiver::handOver);
    int candidates = scenario.ordered() ? Math.min(1, receivers.size()) : receivers.size();
    for (int full = 0; full < candidates && waiting() > 0; ) {
      Receiver receiver = receivers.get(next++ % candidates);
      if (receiver.hasRoom()) {
        Stored stored = returned.isEmpty() ? fresh.remove() : returned.remove(0);
        stored.deliveries++;
        stored.sentAt = clock.now;
        receiver.readAhead.add(stored);
        receiver.handOver();
        full = 0;
      } else {
        full++;
      }
    }
  }

  /** Takes back what has been held for too long. */
  void checkTimeouts() {
    for (Receiver receiver : List.copyOf(receivers)) {
      if (quirks.consumerTimeout()
          && receiver.unacknowledged.stream()
              .anyMatch(s -> clock.now - s.sentAt > 1800 * SECONDS)) {
        receiver.onTimeout.run();
        receiver.close(false);
      }
    }
  }

  int waiting() {
    return returned.size() + fresh.size();
  }

  /** Returns how many messages wait for a retry, whether or not it is due. */
  int retries() {
    int due = 0;
    for (Stored stored : returned) {
      due += stored.attempts > 0 ? 1 : 0;
    }
    for (Stored stored : fresh) {
      due += stored.attempts > 0 ? 1 : 0;
    }
    return scheduled + due;
  }
}
