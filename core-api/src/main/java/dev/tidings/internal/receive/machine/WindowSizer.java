package dev.tidings.internal.receive.machine;

import static dev.tidings.internal.receive.machine.Policy.MILLIS;

import dev.tidings.spi.Window;

/**
 * Fits a window to its messages and handlers. Fast handlers need a wide one for speed. Slow ones
 * need a narrow one, or one instance would hoard work while others idle. So a group's window holds
 * about half a second of work, and every window fits in memory.
 */
final class WindowSizer {
  private static final long WORK = 500 * MILLIS;
  private static final int MOST_READ_AHEAD = 1 << 20;

  /** Handlers that do no more than this many in half a second need no read-ahead. */
  private static final int SLOW = 32;

  final int widest;
  private final Policy policy;
  private final int least;
  private final boolean shared;
  private Window window;
  private int samples;
  private long busy;
  private long bytes;

  WindowSizer(Policy policy) {
    this.policy = policy;
    this.shared = policy.mode() == Policy.Mode.GROUP;
    int usual = shared ? 2048 : policy.ordered() ? 512 : 1024;
    this.widest =
        Math.min(Math.max(usual, policy.concurrency()), policy.prefetchMax().orElse(1 << 16));
    this.least = Math.min(policy.concurrency(), widest);
    this.window = first();
  }

  Window window() {
    return window;
  }

  /** Forgets what it has learnt, and returns the window to open with. */
  Window reset() {
    samples = 0;
    busy = 0;
    bytes = 0;
    window = first();
    return window;
  }

  private Window first() {
    return shared ? new Window(least, 0) : new Window(widest, readAhead(MOST_READ_AHEAD));
  }

  private int readAhead(long wanted) {
    return policy.prefetchMax().isPresent() ? 0 : (int) Math.min(MOST_READ_AHEAD, wanted);
  }

  /** Learns that the held messages, of this mean size, have passed the memory bound. */
  void overflowed(long meanBytes) {
    int fits = fitting(widest, meanBytes);
    if (fits <= window.messages() / 2) {
      window = new Window(fits, window.readAheadBytes());
    }
  }

  private int fitting(long wanted, long meanBytes) {
    return (int) Math.max(least, Math.min(wanted, Math.max(2, policy.memory() / meanBytes)));
  }

  /** Learns how long a message took. */
  void handled(Job job, long took) {
    samples++;
    busy += took;
    bytes += job.bytes;
    if (samples < Math.max(8, window.messages()) && busy < 2 * WORK * least) {
      return;
    }
    long inTime = shared ? Math.min(widest, least * WORK * samples / Math.max(1, busy)) : widest;
    long mean = bytes / samples;
    int best = fitting(inTime, mean);
    int size = window.messages();
    samples = 0;
    busy = 0;
    bytes = 0;
    if (!shared) {
      window = differsEnough(best, size) ? new Window(best, window.readAheadBytes()) : window;
      return;
    }
    // Giving a message back again would raise its count, and could break one thread's order.
    best = job.deliveries <= (least == 1 ? 1 : 2) ? best : Math.min(best, size);
    // A window that only large messages kept narrow has a read-ahead, which would hoard small ones.
    if (window.readAheadBytes() > 4 * inTime * mean
        || (best != size && differsEnough(best, size))) {
      window = new Window(best, inTime <= Math.max(SLOW, least) ? 0 : readAhead(inTime * mean));
    }
  }

  /** A change costs the broker a new consumer. Leaving the narrowest always gains. */
  private boolean differsEnough(int best, int size) {
    return best >= size * 4
        || best <= size / 4
        || (size == least && best > size)
        || (best == widest && size <= widest / 2);
  }
}
