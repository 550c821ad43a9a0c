package dev.tidings.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Give {@code -Dsimulation.seeds=N} for more seeds, and {@code -Dsimulation.seed=N} to print every
 * step of one.
 */
class SimulationTest {
  @Test
  void noSeedBreaksARule() {
    Long one = Long.getLong("simulation.seed");
    LongStream seeds = one != null
        ? LongStream.of(one)
        : LongStream.range(0, Long.getLong("simulation.seeds", 10_000));

    assertThat(seeds
            .parallel()
            .mapToObj(Simulation::breach)
            .flatMap(found -> found.stream())
            .limit(10))
        .isEmpty();
  }

  @Test
  void rareSeedsWithAKeyThatIsStuckAcrossChannelsBreakNoRule() {
    assertThat(LongStream.of(233_749, 360_902, 431_677, 509_587, 678_250)
            .mapToObj(Simulation::breach)
            .flatMap(found -> found.stream()))
        .isEmpty();
  }

  @Test
  void aSeedRunsTheSameWayEachTime() {
    assertThat(LongStream.range(0, 200).map(SimulationTest::trace).toArray())
        .doesNotHaveDuplicates()
        .containsExactly(LongStream.range(0, 200).map(SimulationTest::trace).toArray());
  }

  private static long trace(long seed) {
    Simulation simulation = new Simulation(seed);
    simulation.run();
    return simulation.clock.trace;
  }
}
