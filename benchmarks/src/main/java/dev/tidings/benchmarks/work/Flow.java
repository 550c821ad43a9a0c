package dev.tidings.benchmarks.work;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;
import org.jspecify.annotations.Nullable;

/**
 * Messages go from a publisher to handlers. The clock runs from the first publish until each is
 * confirmed, and handled by every group.
 */
public abstract class Flow implements Contender {
  /** How many messages a batch has, where a contender publishes in batches. */
  protected static final int BATCH = 1000;

  private static final long PERIOD_NANOS = 1_000_000;
  private static final long SLOW_MILLIS = 10;

  /** What it was started with. */
  protected final Setup setup;

  /** What it is to do. */
  protected final Work work;

  private final IntFunction<Object> maker;
  private final AtomicIntegerArray latest;
  private final Set<Integer> failedOnce = ConcurrentHashMap.newKeySet();
  private final Histogram latency = new SynchronizedHistogram(3);
  private final AtomicInteger next = new AtomicInteger();
  private volatile Tally tally = new Tally(0, 0, 0);

  /** Makes one that has not published yet. */
  protected Flow(Setup setup) {
    this.setup = setup;
    this.work = setup.work();
    this.maker = work.maker();
    this.latest = new AtomicIntegerArray(work.keys());
  }

  /**
   * Publishes each payload at the work's pace, and reports each outcome. Sixteen threads may be
   * here at once.
   */
  protected abstract void publish(Iterator<Object> payloads) throws Exception;

  /** Takes the broker's confirmation of so many messages. */
  protected final void confirmed(int count) {
    tally.confirmed(count);
  }

  /** Takes the outcome of one publish. */
  protected final void published(@Nullable Throwable failure) {
    if (failure == null) {
      confirmed(1);
    } else {
      tally.failed(failure);
    }
  }

  /** The body of every handler. Says whether this was the group's last message of the round. */
  public final boolean handle(int group, Object payload) {
    int number = Cargo.numberOf(payload);
    if (work.pace() == Work.Pace.THOUSAND_A_SECOND) {
      latency.recordValue(System.nanoTime() - ((Order) payload).sentNanos());
    }
    switch (work.twist()) {
      case SLOW -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SLOW_MILLIS));
      case FAILING -> failOnce(number);
      case FILTER ->
        expect(!isTenth(number), "the filter let a message through that it should reject");
      case ORDERED ->
        expect(
            latest.getAndSet(number % work.keys(), number) <= number,
            "a key's messages came out of order");
      default -> {}
    }
    return tally.handled(group, number);
  }

  private static boolean isTenth(int number) {
    return number % 10 == 9;
  }

  private void failOnce(int number) {
    if (isTenth(number) && !failedOnce.remove(number)) {
      failedOnce.add(number);
      throw new IllegalStateException("every tenth message fails once");
    }
  }

  private void expect(boolean holds, String otherwise) {
    if (!holds) {
      tally.failed(new IllegalStateException(otherwise));
    }
  }

  @Override
  public final Map<Measure, Double> round(int messages) throws Exception {
    int threads = work.pace() == Work.Pace.SIXTEEN_BLOCKING_THREADS ? 16 : 1;
    int share = Math.max(1, messages / threads);
    tally = new Tally(next.get(), share * threads, work.groups());
    if (work.twist() == Work.Twist.FILTER) {
      IntStream.range(next.get(), next.get() + tally.messages())
          .filter(Flow::isTenth)
          .forEach(rejected -> tally.handled(0, rejected));
    }
    latency.reset();
    long start = System.nanoTime();
    List<Thread> publishers = Stream.generate(
            () -> new Thread(() -> publishShare(share), "publisher"))
        .limit(threads)
        .toList();
    publishers.forEach(Thread::start);
    tally.awaitEnd();
    Map<Measure, Double> rate = Measure.rateSince(start, tally.messages());
    for (Thread publisher : publishers) {
      publisher.join();
    }
    return work.pace() != Work.Pace.THOUSAND_A_SECOND
        ? rate
        : Map.of(
            Measure.MEDIAN,
            latency.getValueAtPercentile(50) / 1e6,
            Measure.P99,
            latency.getValueAtPercentile(99) / 1e6);
  }

  private void publishShare(int count) {
    long start = System.nanoTime();
    try {
      publish(IntStream.range(0, count)
          .mapToObj(i -> {
            if (work.pace() == Work.Pace.THOUSAND_A_SECOND) {
              LockSupport.parkNanos(start + i * PERIOD_NANOS - System.nanoTime());
            }
            return maker.apply(next.getAndIncrement());
          })
          .iterator());
    } catch (Exception e) {
      tally.failed(e);
    }
  }
}
