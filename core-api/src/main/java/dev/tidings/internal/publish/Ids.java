package dev.tidings.internal.publish;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Message ids in the form of UUIDs: a random start for the process, then a count, which is far
 * cheaper than fresh entropy.
 */
final class Ids {
  private static final UUID START = UUID.randomUUID();
  private static final long VARIANT_BITS = 0xC000_0000_0000_0000L;
  private static final AtomicLong COUNT = new AtomicLong(START.getLeastSignificantBits());

  private Ids() {}

  static String next() {
    long low = (COUNT.incrementAndGet() & ~VARIANT_BITS)
        | (START.getLeastSignificantBits() & VARIANT_BITS);
    return new UUID(START.getMostSignificantBits(), low).toString();
  }
}
