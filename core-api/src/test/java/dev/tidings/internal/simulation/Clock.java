package dev.tidings.internal.simulation;

import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Virtual time, and the only source of chance. */
final class Clock {
  static final long MILLIS = 1_000_000;
  static final long SECONDS = 1000 * MILLIS;

  private record Step(long time, long number, Runnable action) implements Comparable<Step> {
    @Override
    public int compareTo(Step other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(number, other.number);
    }
  }

  private final PriorityQueue<Step> steps = new PriorityQueue<>();
  private final SplittableRandom random;
  private long count;
  long now = SECONDS;

  /** A hash of the times of all steps so far. */
  long trace;

  Clock(long seed) {
    this.random = new SplittableRandom(seed);
  }

  void after(long delay, Runnable action) {
    steps.add(new Step(now + Math.max(0, delay), count++, action));
  }

  /** Runs the next step, and says whether there was one. */
  boolean step() {
    Step next = steps.poll();
    if (next == null) {
      return false;
    }
    now = next.time;
    trace = trace * 31 + now;
    next.action.run();
    return true;
  }

  long between(long least, long most) {
    return random.nextLong(least, most + 1);
  }

  int upTo(int bound) {
    return random.nextInt(bound);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** The time that one packet takes. */
  long latency() {
    return chance(0.01) ? between(5 * MILLIS, 80 * MILLIS) : between(MILLIS / 10, 2 * MILLIS);
  }
}
