package dev.tidings.benchmarks.suite;

import static dev.tidings.benchmarks.suite.Entrants.annotated;
import static dev.tidings.benchmarks.suite.Entrants.tidings;

import dev.tidings.benchmarks.harness.Entrant;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Cargo.Kind;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Work;
import dev.tidings.conformance.rig.BrokerKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Each job at ten times its size, beside itself. The rate should hold, and the heap should grow
 * tenfold at the very most.
 */
public final class Scale implements Suite {
  private static final int JOB = 10_000;

  @Override
  public List<List<Row>> on(BrokerKind broker) {
    Map<String, Entrant> jobs = new LinkedHashMap<>();
    for (int bytes : List.of(1000, 5_000_000)) {
      Cargo cargo = new Cargo(Kind.SURVEY, bytes);
      jobs.put("a " + cargo, annotated(Wide.SURVEYS.with(cargo)));
    }
    Wide.twists().forEach((name, work) -> jobs.put(name, annotated(work)));
    jobs.put("slow handlers", annotated(Wide.SURVEYS.with(Work.Twist.SLOW)));
    Wide.jobs()
        .forEach((name, type) -> jobs.put(name, tidings(type, Wide.SURVEYS).of(JOB)));
    List<List<Row>> all = new ArrayList<>();
    jobs.forEach((name, job) -> all.add(
        rows(name + ", ten times the messages", job.tenfold(), job, !name.startsWith("tidings "))));
    all.add(rows(
        "2,000 handlers",
        annotated(Wide.SURVEYS.withHandlers(2000)),
        annotated(Wide.SURVEYS.withHandlers(200)),
        true));
    return all;
  }

  /** The command line's heap is another process's, and so is not weighed. */
  private static List<Row> rows(String name, Entrant large, Entrant small, boolean weigh) {
    Entrant peer = small.named("a tenth of that");
    Row rate = new Row(name, Measure.RATE, large, peer, 0.9);
    return weigh
        ? List.of(rate, new Row(name + ": heap", Measure.HEAP, large, peer, 0.1))
        : List.of(rate);
  }
}
