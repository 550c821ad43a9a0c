package dev.tidings.benchmarks.startup;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The processor time that a service with ten groups uses with nothing to do. */
public final class Idling extends Starting {
  /** The compiler is still at work just after the start. */
  private static final int SETTLE_SECONDS = 3;

  /** Long enough to take in the declaring that a service repeats once a minute. */
  private static final int SECONDS = 60;

  /** Prepares to start the service. */
  public Idling(Setup setup) {
    super(ChildJvm.of(Service.class), Build.serviceOn(setup.url()), setup.url(), "9");
  }

  @Override
  Map<Measure, Double> measure(ChildProcess process, double seconds) throws InterruptedException {
    TimeUnit.SECONDS.sleep(SETTLE_SECONDS);
    Duration before = used(process);
    TimeUnit.SECONDS.sleep(SECONDS);
    // The system counts in ticks, so one is added for what it may not have counted yet.
    return Map.of(Measure.CPU, (used(process).minus(before).toMillis() + 10) / 10.0 / SECONDS);
  }

  private static Duration used(ChildProcess process) {
    return ProcessHandle.of(process.pid())
        .flatMap(handle -> handle.info().totalCpuDuration())
        .orElseThrow();
  }

  /** What an idle service may use, to stand as its peer. */
  public record Limit(Setup setup) implements Contender {
    @Override
    public Map<Measure, Double> round(int messages) {
      return Map.of(Measure.CPU, 1.0);
    }
  }
}
