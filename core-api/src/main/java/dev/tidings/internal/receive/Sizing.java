package dev.tidings.internal.receive;

import dev.tidings.spi.Prefetch;
import java.util.concurrent.TimeUnit;

/**
 * Fits a window to its handlers. Fast ones need a wide window for speed. Slow ones need a narrow
 * one, or one instance would hoard work while others idle. So it holds about half a second of work.
 */
final class Sizing {
  static final long BYTES = 8 << 20;
  static final Prefetch ONE = new Prefetch(1, 0);

  private static final long WORK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final int WIDEST = 2048;
  private static final int MOST_BUFFERED_BYTES = 1 << 20;

  /** Handlers that do no more than this many in half a second get no buffer. */
  private static final int UNBUFFERED = 32;

  /** The window to start from, and the least. */
  final Prefetch base;

  private int samples;
  private long nanos;
  private long bytes;

  Sizing(int least) {
    base = prefetch(least, least, 1024);
  }

  private static Prefetch prefetch(int messages, long inTime, long meanBytes) {
    return new Prefetch(
        messages,
        inTime <= UNBUFFERED ? 0 : (int) Math.min(MOST_BUFFERED_BYTES, inTime * meanBytes));
  }

  /** Learns how long a message took, and gives the window that is right now. */
  Prefetch handled(Job job, Prefetch current) {
    int least = base.messages();
    samples++;
    nanos += job.busyNanos;
    bytes += job.weight;
    if (samples < Math.max(8, current.messages()) && nanos < 2 * WORK_NANOS * least) {
      return current;
    }
    long inTime =
        Math.max(least, Math.min(WIDEST, least * WORK_NANOS * samples / Math.max(1, nanos)));
    long inMemory = Math.max(2, BYTES * samples / bytes);
    Prefetch best =
        prefetch((int) Math.max(least, Math.min(inTime, inMemory)), inTime, bytes / samples);
    samples = 0;
    nanos = 0;
    bytes = 0;
    // A window that only large messages kept narrow has a buffer, in which slow work would be
    // hoarded.
    boolean hoards = current.bufferBytes() > 0 && inTime <= UNBUFFERED / 4;
    return hoards || differsEnough(best.messages(), current.messages()) ? best : current;
  }

  /**
   * A change takes a new consumer. A window of one always gains, since it leaves the handler idle
   * while the next message comes.
   */
  private static boolean differsEnough(int best, int size) {
    return best >= size * 4
        || best <= size / 4
        || size == 1
        || (best == WIDEST && size <= WIDEST / 2);
  }
}
