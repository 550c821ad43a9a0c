package dev.tidings.conformance.faults;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Sends the messages in equal shares, and strikes one fault into the middle of each share but the
 * first. The next share starts once every confirmed message has been handled.
 */
final class Campaign {
  private final Plant plant;
  private final PrintStream out;
  private final Random random;
  private final Map<Fault, List<Double>> recoveries = new EnumMap<>(Fault.class);

  Campaign(Plant plant, PrintStream out) {
    this.plant = plant;
    this.out = out;
    this.random = new Random(plant.plan.seed());
  }

  void run() {
    Plan plan = plant.plan;
    List<Fault> faults = IntStream.range(0, plan.faults())
        .mapToObj(i -> plan.kinds().get(i % plan.kinds().size()))
        .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(faults, random);
    plant.startPublisher();
    plant.startSubscriber();
    plant.startSubscriber();
    plant.awaitReady();
    plant.board.allow(end(0));
    plant.catchUp();
    for (int i = 0; i < faults.size(); i++) {
      Fault fault = faults.get(i);
      double seconds = survive(fault, end(i), end(i + 1));
      recoveries.computeIfAbsent(fault, kind -> new ArrayList<>()).add(seconds);
      out.format(
          Locale.ROOT,
          "  fault %d of %d, %s: caught up in %.1f s%n",
          i + 1,
          faults.size(),
          Plan.word(fault),
          seconds);
    }
    recoveries.forEach((fault, times) -> {
      Collections.sort(times);
      out.format(
          Locale.ROOT,
          "Recovery from %d x %s: median %.1f s, longest %.1f s%n",
          times.size(),
          Plan.word(fault),
          times.get(times.size() / 2),
          times.get(times.size() - 1));
    });
  }

  private int end(int share) {
    return (int) ((share + 1L) * plant.plan.count() / (plant.plan.faults() + 1));
  }

  private double survive(Fault fault, int from, int to) {
    Board board = plant.board;
    int share = to - from;
    int moment = share / 20 + random.nextInt(share / 4);
    // The last few are held back, so that catching up always takes a new publish and its handling.
    board.allow(to - share / 100);
    plant.await(
        moment,
        () -> IntStream.range(from, to)
            .filter(number -> board.calls(Board.Team.PLAIN, number) > 0)
            .count());
    plant.note("FAULT " + Plan.word(fault));
    fault.strike(plant, random);
    double seconds = FaultRun.time(() -> {
      board.allow(to);
      plant.catchUp();
    });
    fault.tidy(plant);
    return seconds;
  }
}
