package dev.tidings.benchmarks.codec;

import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * One JMH iteration of encoding and one of decoding are a round. JMH does not fork, since each side
 * has a warm JVM of its own already, and so the two can take turns.
 */
public class Jmh implements Contender {
  private static final TimeValue ITERATION = TimeValue.milliseconds(300);

  private final Cargo cargo;
  private final boolean direct;

  /** Measures Tidings. */
  public Jmh(Setup setup) {
    this(setup, false);
  }

  private Jmh(Setup setup, boolean direct) {
    this.cargo = setup.work().cargo();
    this.direct = direct;
  }

  @Override
  public Map<Measure, Double> round(int messages) throws RunnerException {
    return Map.of(Measure.ENCODING, micros("encode"), Measure.DECODING, micros("decode"));
  }

  private double micros(String benchmark) throws RunnerException {
    var options = new OptionsBuilder()
        .include(Codecs.class.getSimpleName() + "." + benchmark)
        .param("direct", Boolean.toString(direct))
        .param("kind", cargo.kind().name())
        .param("bytes", Integer.toString(cargo.bytes()))
        .mode(org.openjdk.jmh.annotations.Mode.AverageTime)
        .timeUnit(TimeUnit.MICROSECONDS)
        .forks(0)
        .warmupIterations(0)
        .measurementIterations(1)
        .measurementTime(ITERATION)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    return new Runner(options.build()).runSingle().getPrimaryResult().getScore();
  }

  /** Measures the libraries called directly. */
  public static final class Direct extends Jmh {
    /** Prepares to. */
    public Direct(Setup setup) {
      super(setup, true);
    }
  }
}
