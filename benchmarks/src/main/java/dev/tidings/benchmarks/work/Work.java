package dev.tidings.benchmarks.work;

import java.util.function.IntFunction;

/**
 * What a contender is asked to do.
 *
 * @param groups how many groups each get every message
 * @param handlers how many handlers a group has, each for a topic of its own
 */
public record Work(Pace pace, Cargo cargo, int groups, int handlers, Twist twist, Tuning tuning) {
  /** One thread publishes orders without waiting, and one handler takes them. */
  public static final Work PLAIN =
      new Work(Pace.ASYNCHRONOUS, Cargo.ORDER, 1, 1, Twist.NONE, Tuning.TUNED);

  /** How messages are published. */
  public enum Pace {
    ASYNCHRONOUS,
    LISTS,
    ONE_BLOCKING_THREAD,
    SIXTEEN_BLOCKING_THREADS,
    THOUSAND_A_SECOND;

    /** Whether each publish waits for its confirmation. */
    public boolean blocks() {
      return this == ONE_BLOCKING_THREAD || this == SIXTEEN_BLOCKING_THREADS;
    }
  }

  /** A feature in use, or a way in which the handlers behave. */
  public enum Twist {
    NONE,
    BROADCAST,
    /** Every tenth message is rejected by a filter. */
    FILTER,
    ORDERED,
    UPCAST,
    METRICS,
    /** Every tenth message fails its first attempt. */
    FAILING,
    /** Sixteen handlers at a time take 10 ms each. */
    SLOW
  }

  /** How far a peer is tuned. Tidings always has its default settings. */
  public enum Tuning {
    /** Only what it takes to confirm and to store. */
    DEFAULTS,
    /** The best listener settings, on a stock connection. */
    STOCK_CONNECTION,
    /** The same, with the whole publishing loop inside one callback of the template. */
    ONE_SCOPE,
    /** Everything that helps, short of giving up flow control. */
    TUNED,
    /** Tuned without what gains throughput by waiting. */
    LATENCY,
    /** Tuned with no flow control, so that memory has no bound. */
    UNSAFE;

    /** Whether Spring then has one outcome for a batch, rather than one for each message. */
    public boolean batches() {
      return this == TUNED || this == UNSAFE;
    }
  }

  /** Gives the same at another pace. */
  public Work with(Pace other) {
    return new Work(other, cargo, groups, handlers, twist, tuning);
  }

  /** Gives the same with another cargo. */
  public Work with(Cargo other) {
    return new Work(pace, other, groups, handlers, twist, tuning);
  }

  /** Gives the same with another twist. */
  public Work with(Twist other) {
    return new Work(pace, cargo, groups, handlers, other, tuning);
  }

  /** Gives the same with another tuning. */
  public Work with(Tuning other) {
    return new Work(pace, cargo, groups, handlers, twist, other);
  }

  /** Gives the same for so many groups. */
  public Work withGroups(int count) {
    return new Work(pace, cargo, count, handlers, twist, tuning);
  }

  /** Gives the same for so many handlers. */
  public Work withHandlers(int count) {
    return new Work(pace, cargo, groups, count, twist, tuning);
  }

  /** Gives how many handlers of a group run at once. */
  public int concurrency() {
    return twist == Twist.SLOW ? 16 : 1;
  }

  /** Gives how many keys the messages take turns among. */
  int keys() {
    return handlers > 1 ? handlers : 1000;
  }

  /** Gives a maker of its numbered payloads. */
  public IntFunction<Object> maker() {
    return cargo.maker(keys());
  }
}
