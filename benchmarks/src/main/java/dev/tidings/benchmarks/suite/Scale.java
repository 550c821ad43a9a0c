package dev.tidings.benchmarks.suite;

import static dev.tidings.benchmarks.suite.Entrants.annotated;
import static dev.tidings.benchmarks.suite.Entrants.tidings;
import static dev.tidings.benchmarks.suite.Wide.SURVEYS;

import dev.tidings.benchmarks.harness.Entrant;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.ours.WithBoot;
import dev.tidings.benchmarks.ours.WithTopic;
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
  private static final int MESSAGES = 15_000;

  @Override
  public List<List<Row>> on(BrokerKind broker) {
    Map<String, Entrant> jobs = new LinkedHashMap<>();
    for (Kind kind : List.of(Kind.SURVEY, Kind.TEXT, Kind.TREE)) {
      Cargo cargo = new Cargo(kind, 1000);
      jobs.put("a " + cargo, annotated(SURVEYS.with(cargo)).of(MESSAGES));
    }
    jobs.put(
        "a 5 MB Survey",
        annotated(SURVEYS.with(new Cargo(Kind.SURVEY, 5_000_000))).of(4));
    jobs.put("bus.topic", tidings(WithTopic.class, SURVEYS).of(MESSAGES));
    jobs.put("the Boot starter", tidings(WithBoot.class, SURVEYS).of(MESSAGES));
    Wide.twists().forEach((name, work) -> jobs.put(name, annotated(work).of(MESSAGES)));
    jobs.put("slow handlers", annotated(SURVEYS.with(Work.Twist.SLOW)).of(500));
    Wide.jobs().forEach((name, type) -> jobs.put(name, tidings(type, SURVEYS).of(MESSAGES / 2)));

    List<List<Row>> all = new ArrayList<>();
    jobs.forEach(
        (name, job) -> add(all, name + ", ten times the messages", job.tenfold(), job, 0.9));
    add(
        all,
        "2,000 handlers",
        annotated(SURVEYS.withHandlers(2000)).of(MESSAGES),
        annotated(SURVEYS.withHandlers(200)).of(MESSAGES),
        0.9);
    // Each message is then ten times the work.
    add(
        all,
        "100 groups",
        annotated(SURVEYS.withGroups(100)).of(1000),
        annotated(SURVEYS.withGroups(10)).of(1000),
        0.09);
    return all;
  }

  private static void add(
      List<List<Row>> all, String name, Entrant large, Entrant small, double target) {
    Entrant peer = small.named("a tenth of that");
    all.add(List.of(new Row(name, Measure.RATE, large, peer, target)));
    // The command line's heap is another process's.
    if (!name.startsWith("tidings ")) {
      all.add(List.of(new Row(name + ": heap", Measure.HEAP, large, peer, 0.1)));
    }
  }
}
