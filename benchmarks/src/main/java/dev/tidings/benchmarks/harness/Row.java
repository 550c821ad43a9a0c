package dev.tidings.benchmarks.harness;

import dev.tidings.conformance.rig.TestBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One kind of work, done by Tidings and by one peer.
 *
 * @param name the work
 * @param unit what a round's figure counts; more is better
 * @param ours Tidings
 * @param peer the peer's name
 * @param theirs the peer
 * @param target the least ratio of our figure to theirs that we want
 */
public record Row(
    String name,
    String unit,
    Contender.Starter ours,
    String peer,
    Contender.Starter theirs,
    double target) {
  private static final int WARM_UP_ROUNDS = 4;
  private static final AtomicInteger CHANNELS = new AtomicInteger();

  /** Warms both up, then runs them in turn. Who goes first alternates, so drift favours neither. */
  public Result measure(TestBroker broker, int rounds, int messages) throws Exception {
    String kind = broker.kind().name().toLowerCase(Locale.ROOT);
    List<Result.Round> counted = new ArrayList<>();
    Contender us = ours.start(broker, "bench" + CHANNELS.incrementAndGet());
    Contender them = theirs.start(broker, "bench" + CHANNELS.incrementAndGet());
    for (int i = 1 - WARM_UP_ROUNDS; i <= rounds; i++) {
      boolean weStart = i % 2 == 0;
      double first = (weStart ? us : them).round(messages);
      double second = (weStart ? them : us).round(messages);
      Result.Round round =
          weStart ? new Result.Round(first, second) : new Result.Round(second, first);
      System.err.printf(
          Locale.ROOT,
          "%s, %s: %,.0f beside %,.0f%n",
          kind,
          i < 1 ? "warm-up" : "round " + i,
          round.ours(),
          round.theirs());
      if (i >= 1) {
        counted.add(round);
      }
    }
    us.stop();
    them.stop();
    return new Result(this, kind, counted);
  }
}
