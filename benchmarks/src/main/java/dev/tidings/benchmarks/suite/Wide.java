package dev.tidings.benchmarks.suite;

import static dev.tidings.benchmarks.suite.Entrants.annotated;
import static dev.tidings.benchmarks.suite.Entrants.raw;
import static dev.tidings.benchmarks.suite.Entrants.tidings;

import dev.tidings.benchmarks.harness.Entrant;
import dev.tidings.benchmarks.harness.Jvm;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.operations.Publishing;
import dev.tidings.benchmarks.operations.Redriving;
import dev.tidings.benchmarks.operations.Replaying;
import dev.tidings.benchmarks.operations.Tailing;
import dev.tidings.benchmarks.ours.WithBoot;
import dev.tidings.benchmarks.ours.WithTopic;
import dev.tidings.benchmarks.outbox.Relaying;
import dev.tidings.benchmarks.outbox.RowByRow;
import dev.tidings.benchmarks.raw.NoBroker;
import dev.tidings.benchmarks.startup.Idling;
import dev.tidings.benchmarks.startup.Starting;
import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Cargo.Kind;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Work;
import dev.tidings.benchmarks.work.Work.Pace;
import dev.tidings.benchmarks.work.Work.Twist;
import dev.tidings.conformance.rig.BrokerKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Each feature through each interface, on surveys. Where a raw client has no such feature, the peer
 * is Tidings without it.
 */
public final class Wide implements Suite {
  static final Work SURVEYS = Work.PLAIN.with(new Cargo(Kind.SURVEY, 1000));

  private static final List<Integer> SIZES = List.of(100, 1000, 100_000, 5_000_000);
  private static final List<Cargo> CARGOES = Stream.concat(
          SIZES.stream().map(bytes -> new Cargo(Kind.SURVEY, bytes)),
          Stream.of(
              new Cargo(Kind.TEXT, 1000),
              new Cargo(Kind.TEXT, 5_000_000),
              new Cargo(Kind.TREE, 1000)))
      .toList();

  /** The messages of a job, unless they would be more than {@link #JOB_BYTES}. */
  private static final int JOB = 30_000;

  private static final int JOB_BYTES = 50_000_000;

  @Override
  public List<List<Row>> withoutBroker() {
    return SIZES.stream()
        .map(bytes -> Entrants.codec(new Cargo(Kind.SURVEY, bytes)))
        .toList();
  }

  @Override
  public List<List<Row>> on(BrokerKind broker) {
    List<List<Row>> all = new ArrayList<>();
    CARGOES.forEach(cargo -> all.add(
        throughEach("a " + cargo, SURVEYS.with(cargo), raw(broker, SURVEYS.with(cargo)), 0.9)));
    all.add(features());
    Work slow = SURVEYS.with(Twist.SLOW);
    all.add(throughEach(
        "slow handlers",
        slow,
        new Entrant("the handlers with no broker", Jvm.RAW, NoBroker.class, slow),
        0.9));
    all.addAll(operations());
    all.add(List.of(new Row(
        "the outbox's relay",
        Measure.RATE,
        tidings(Relaying.class, SURVEYS).of(JOB),
        tidings(RowByRow.class, SURVEYS).of(JOB / 25).named("row by row"),
        5)));
    all.add(List.of(new Row(
        "an idle service",
        Measure.CPU,
        tidings(Idling.class, Work.PLAIN).of(1),
        tidings(Idling.Limit.class, Work.PLAIN).of(1).named("the limit"),
        1)));
    for (int groups : List.of(10, 100)) {
      Work work = SURVEYS.withGroups(groups);
      all.add(throughEach(groups + " groups", work, raw(broker, work), 0.9));
    }
    return all;
  }

  /** Gives the features that change a flow, by their names. */
  static Map<String, Work> twists() {
    Map<String, Work> twists = new LinkedHashMap<>();
    twists.put("lists of 1,000", SURVEYS.with(Pace.LISTS));
    twists.put("a broadcast", SURVEYS.with(Twist.BROADCAST));
    twists.put("200 handlers", SURVEYS.withHandlers(200));
    twists.put("a filter", SURVEYS.with(Twist.FILTER));
    twists.put("an ordered group", SURVEYS.with(Twist.ORDERED));
    twists.put("upcasting", SURVEYS.with(Twist.UPCAST));
    twists.put("a tenth failing", SURVEYS.with(Twist.FAILING));
    twists.put("metrics on", SURVEYS.with(Twist.METRICS));
    return twists;
  }

  private static List<Row> features() {
    Entrant without = annotated(SURVEYS).named("without it");
    return twists().entrySet().stream()
        .flatMap(twist -> throughEach(twist.getKey(), twist.getValue(), without, 0).stream())
        .toList();
  }

  private static List<Row> throughEach(String name, Work work, Entrant peer, double target) {
    List<Row> rows = new ArrayList<>();
    rows.add(new Row(name + ", annotations", Measure.RATE, annotated(work), peer, target));
    if (WithTopic.canDo(work)) {
      rows.add(new Row(
          name + ", bus.topic", Measure.RATE, tidings(WithTopic.class, work), peer, target));
    }
    rows.add(new Row(
        name + ", Boot starter", Measure.RATE, tidings(WithBoot.class, work), peer, target));
    return rows;
  }

  /** Gives the jobs of operators, by their names. */
  static Map<String, Class<? extends Contender>> jobs() {
    Map<String, Class<? extends Contender>> jobs = new LinkedHashMap<>();
    jobs.put("replay", Replaying.class);
    jobs.put("redrive", Redriving.class);
    jobs.put("tidings publish", Publishing.class);
    jobs.put("tidings tail", Tailing.class);
    jobs.put("tidings replay", Replaying.ByCommand.class);
    jobs.put("tidings dead-letters redrive", Redriving.ByCommand.class);
    return jobs;
  }

  private static List<List<Row>> operations() {
    List<List<Row>> all = new ArrayList<>();
    for (Cargo cargo : CARGOES) {
      Work work = SURVEYS.with(cargo);
      List<Row> rows = new ArrayList<>();
      jobs().forEach((name, type) -> {
        if (work.equals(SURVEYS) || type == Publishing.class || type == Tailing.class) {
          rows.add(job(name, type, work));
        }
      });
      if (work.equals(SURVEYS)) {
        rows.add(job("tidings tail --where", Tailing.class, work.with(Twist.FILTER)));
      }
      all.add(rows);
    }
    Entrant start = tidings(Starting.class, Work.PLAIN).of(1).named("a service's start");
    all.add(jobs().entrySet().stream()
        .map(job -> new Row(
            job.getKey() + ", one message",
            Measure.TIME,
            tidings(job.getValue(), SURVEYS).of(1),
            start,
            0))
        .toList());
    return all;
  }

  private static Row job(String name, Class<? extends Contender> type, Work work) {
    int messages = Math.min(JOB, JOB_BYTES / work.cargo().bytes());
    return new Row(
        String.format(Locale.ROOT, "%s, %,d of a %s", name, messages, work.cargo()),
        Measure.RATE,
        tidings(type, work).of(messages),
        annotated(work.with(Twist.NONE)).named("publishing and handling"),
        0);
  }
}
