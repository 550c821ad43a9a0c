package dev.tidings.internal.receive;

import dev.tidings.internal.wire.Limits;
import dev.tidings.spi.Received;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One delivery, from its arrival until it is acknowledged or given back. Its tap's lock guards its
 * state.
 */
final class Job {
  enum State {
    WAITING,
    RUNNING,
    DONE,
    /** Given up here. It stays unacknowledged, and goes back to the broker when the tap closes. */
    RELEASED
  }

  final Tap tap;
  final Received received;
  final int weight;

  /** Whether it is the first that its tap received. */
  final boolean first;

  /** See {@link Window#runsAlone}. */
  final boolean alone;

  final long arrived = System.nanoTime();

  State state = State.WAITING;

  /** How long it has kept a worker busy. */
  volatile long busyNanos;

  /** Completes to end a wait for a retry in place, early if the job is released. */
  volatile @Nullable CompletableFuture<Boolean> nap;

  Job(Tap tap, Received received, boolean first, boolean alone) {
    this.first = first;
    this.alone = alone;
    this.tap = tap;
    this.received = received;
    this.weight = Limits.weight(received.message());
  }
}
