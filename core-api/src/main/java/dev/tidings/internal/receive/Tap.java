package dev.tidings.internal.receive;

import static java.util.Objects.requireNonNull;

import dev.tidings.internal.link.Threads;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Prefetch;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One consumer at the broker, from opening to closing, with a fixed window.
 *
 * <p>It ends in one of two ways. Retired, it stops the flow, lets its jobs finish or releases those
 * that have not begun, acknowledges, and only then closes, since closing hands whatever is
 * unacknowledged to other instances at once. Killed, it closes without waiting, and what still runs
 * will be delivered again.
 *
 * <p>The jobs that it accepts are always the first that arrived, with none left out: once it turns
 * one message away it turns away all. That is what makes acknowledging "this and all before it"
 * safe.
 */
final class Tap implements Receiver.Listener {
  /** A window holds half a second of work, so this many hold half a minute. */
  private static final int SURPLUS = 60;

  /** Each acknowledgement is a write to the broker's disk, so they gather. */
  private static final Duration ACK_DELAY = Duration.ofMillis(100);

  /** For a window that is nearly full, where the next messages wait for the acknowledgement. */
  private static final Duration URGENT_ACK_DELAY = Duration.ofMillis(20);

  /** What a tap needs from its feed. None of it is called with the tap's lock held. */
  interface Owner {
    /** Has a job handled. */
    void dispatch(Job job);

    /**
     * Asks for another tap in this retired one's place; if exclusive, only once this one has
     * closed.
     */
    void replace(Tap tap, boolean exclusive);

    /** Learns that some waiting jobs were released. */
    void released();

    /** Learns that the tap has closed, and why if it was not asked to. */
    void closed(Tap tap, @Nullable BrokerException cause);
  }

  private enum State {
    FLOWING,
    STOPPING,
    STOPPED,
    CLOSED
  }

  final Connection connection;

  private final Owner owner;
  private final Threads threads;
  private final Acks acks = new Acks();
  private final Object ackOrder = new Object();
  private final CompletableFuture<Receiver> receiver = new CompletableFuture<>();

  private volatile @Nullable Window window;
  private volatile Prefetch prefetch = new Prefetch(0, 0);
  private volatile long mostBytes;
  private volatile long lastBusy = System.nanoTime();
  private volatile State state = State.FLOWING;
  private volatile boolean first = true;
  private boolean accepting = true;
  private boolean releasing;
  private volatile boolean shedding;
  private boolean ackScheduled;
  private int active;
  private long bytes;

  Tap(Owner owner, Connection connection, Threads threads) {
    this.owner = owner;
    this.connection = connection;
    this.threads = threads;
  }

  /** Fixes the window, before any message can come. */
  void useWindow(Window chosen) {
    window = chosen;
    prefetch = chosen.prefetch();
    mostBytes = chosen.bytes();
  }

  synchronized boolean isIdleFor(Duration time) {
    return active == 0 && System.nanoTime() - lastBusy > time.toNanos();
  }

  Prefetch prefetch() {
    return prefetch;
  }

  int size() {
    return prefetch.messages();
  }

  boolean opened() {
    return receiver.isDone();
  }

  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** Takes the receiver, which may have delivered messages already. */
  void attach(Receiver opened) {
    receiver.complete(opened);
    acknowledge();
  }

  @Override
  public synchronized void awaitRoom() {
    await(() -> state == State.FLOWING ? acks.held() < size() : state != State.STOPPING);
  }

  @Override
  public void onMessage(Received message) {
    Window window = requireNonNull(this.window);
    Prefetch wanted = window.arrived(message, first);
    Job job = new Job(this, message, first, window.runsAlone(message));
    first = false;
    boolean accepted;
    synchronized (this) {
      accepting &= (size() == 1 || window.returnsCount() || !window.suspect(message))
          && (state == State.FLOWING || bytes < mostBytes);
      accepted = accepting;
      if (accepted) {
        acks.arrived(job);
        active++;
        lastBusy = job.arrived;
        bytes += job.weight;
      }
    }
    if (!wanted.equals(prefetch) || (!accepted && state == State.FLOWING)) {
      resize(wanted, !accepted);
    }
    if (accepted) {
      owner.dispatch(job);
      synchronized (this) {
        await(() -> state != State.FLOWING || bytes < mostBytes);
      }
    }
  }

  private void await(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void onClosed(BrokerException cause) {
    kill(cause);
  }

  /** Claims a job for a worker. False if it has been released. */
  synchronized boolean begin(Job job) {
    if (job.state != Job.State.WAITING) {
      return false;
    }
    job.state = Job.State.RUNNING;
    return true;
  }

  synchronized boolean isReleased(Job job) {
    return job.state == Job.State.RELEASED;
  }

  /**
   * Puts a running job back to wait for a retry in place, or releases it if the tap is giving up
   * what waits.
   */
  void suspend(Job job) {
    boolean release;
    synchronized (this) {
      job.state = Job.State.WAITING;
      release = releasing;
    }
    if (release) {
      releaseWaiting();
    }
  }

  /** Finishes a job, whose acknowledgement follows with the next run. */
  void settle(Job job) {
    Prefetch wanted = requireNonNull(window).handled(job);
    if (!wanted.equals(prefetch) && state == State.FLOWING) {
      resize(wanted, false);
    }
    boolean now;
    boolean later;
    boolean urgent;
    synchronized (this) {
      end(job, Job.State.DONE);
      now =
          acks.finished(job) * 8 >= size() || (state != State.FLOWING && active == 0) || job.alone;
      later = !now && !ackScheduled;
      ackScheduled |= later;
      urgent = acks.held() * 4 > size() * 3;
    }
    if (now) {
      acknowledge();
    } else if (later) {
      threads.after(urgent ? URGENT_ACK_DELAY : ACK_DELAY, this::acknowledgeLate);
    }
  }

  private void end(Job job, Job.State last) {
    job.state = last;
    active--;
    boolean wasFull = bytes >= mostBytes;
    bytes -= job.weight;
    if (wasFull) {
      notifyAll();
    }
  }

  private void acknowledgeLate() {
    synchronized (this) {
      ackScheduled = false;
    }
    acknowledge();
  }

  /** Acknowledges what is finished, and closes a retired tap that has nothing left. */
  private void acknowledge() {
    Receiver open = receiver.getNow(null);
    boolean drained;
    try {
      synchronized (ackOrder) {
        Acks.Run run;
        synchronized (this) {
          // An acknowledgement while stopping would draw more messages, only to give them back.
          if (open == null || state == State.STOPPING || state == State.CLOSED) {
            return;
          }
          run = acks.take();
          drained = state == State.STOPPED && active == 0;
          accepting &= !drained;
        }
        if (run != null) {
          open.acknowledge(run.oldest(), run.others());
        }
      }
    } catch (BrokerException e) {
      kill(e);
      return;
    }
    synchronized (this) {
      notifyAll();
    }
    if (drained) {
      kill(null);
    }
  }

  /**
   * Starts an orderly end, and does not block.
   *
   * @param release whether jobs that have not begun go back to the broker, rather than being
   *     handled first
   */
  void retire(boolean release) {
    boolean flowing;
    synchronized (this) {
      flowing = state == State.FLOWING;
      if (flowing) {
        state = State.STOPPING;
        notifyAll();
      }
    }
    if (release) {
      releaseWaiting();
    }
    if (flowing) {
      var unused = receiver.thenAcceptAsync(this::stop, threads);
    }
  }

  /** Retires for the sake of another window, and does not block. */
  private void resize(Prefetch wanted, boolean turnedAway) {
    if (state != State.FLOWING) {
      return;
    }
    boolean returnsCount = requireNonNull(window).returnsCount();
    // The broker that counts returns has no buffer. The other's may be full of small messages.
    int buffered = returnsCount || wanted.bufferBytes() > 0 ? 0 : prefetch.bufferBytes() / 1024;
    boolean hoarding;
    synchronized (this) {
      // What is given back only leaves when the slowest running handler ends, so a modest surplus
      // is worked off here.
      hoarding = active + buffered > (long) wanted.messages() * SURPLUS;
    }
    shedding = hoarding && returnsCount;
    retire(turnedAway || (hoarding && !shedding));
    owner.replace(this, turnedAway);
  }

  private void stop(Receiver open) {
    open.stop();
    if (shedding) {
      release(job -> job.received.deliveries() == 1);
    }
    synchronized (this) {
      if (state == State.STOPPING) {
        state = State.STOPPED;
        notifyAll();
      }
    }
    acknowledge();
  }

  private void releaseWaiting() {
    release(job -> true);
  }

  private void release(Predicate<Job> chosen) {
    List<Job> released;
    synchronized (this) {
      releasing = true;
      accepting = false;
      released = acks.waiting().stream().filter(chosen).toList();
      released.forEach(job -> end(job, Job.State.RELEASED));
    }
    released.stream()
        .map(job -> job.nap)
        .filter(Objects::nonNull)
        .forEach(nap -> nap.complete(true));
    owner.released();
    threads.execute(this::acknowledge);
  }

  /** Closes now, and does not block. */
  void kill(@Nullable BrokerException cause) {
    synchronized (this) {
      if (state == State.CLOSED) {
        return;
      }
      state = State.CLOSED;
      notifyAll();
    }
    releaseWaiting();
    threads.execute(() -> {
      // A receiver that is still opening is closed when it comes.
      var unused = receiver.thenAccept(Receiver::close);
      owner.closed(this, cause);
    });
  }
}
