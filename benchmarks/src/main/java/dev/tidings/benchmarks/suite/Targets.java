package dev.tidings.benchmarks.suite;

import static dev.tidings.benchmarks.suite.Entrants.annotated;
import static dev.tidings.benchmarks.suite.Entrants.raw;
import static dev.tidings.benchmarks.suite.Entrants.tidings;

import dev.tidings.benchmarks.harness.Entrant;
import dev.tidings.benchmarks.harness.Jvm;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.spring.SpringAmqp;
import dev.tidings.benchmarks.spring.SpringJms;
import dev.tidings.benchmarks.startup.Starting;
import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Work;
import dev.tidings.benchmarks.work.Work.Pace;
import dev.tidings.benchmarks.work.Work.Tuning;
import dev.tidings.conformance.rig.BrokerKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The headline rows: Tidings beside each peer, on orders. */
public final class Targets implements Suite {
  @Override
  public List<List<Row>> on(BrokerKind broker) {
    List<List<Row>> all = new ArrayList<>(
        List.of(asynchronous(broker), sixteenThreads(broker), oneThread(broker), latency(broker)));
    if (broker == BrokerKind.RABBITMQ) {
      all.add(startUp());
    }
    return all;
  }

  @Override
  public List<List<Row>> withoutBroker() {
    return List.of(Entrants.codec(Cargo.ORDER));
  }

  private static List<Row> asynchronous(BrokerKind broker) {
    Work work = Work.PLAIN;
    List<Row> rows = new ArrayList<>();
    BiConsumer<Entrant, Double> beside = (peer, target) -> rows.add(new Row(
        "asynchronous, an outcome per message", Measure.RATE, annotated(work), peer, target));
    beside.accept(spring(broker, "", work.with(Tuning.STOCK_CONNECTION)), 2.0);
    beside.accept(
        spring(broker, ", looping inside the template", work.with(Tuning.ONE_SCOPE)), 2.0);
    if (broker == BrokerKind.RABBITMQ) {
      beside.accept(cloudStream(work.with(Tuning.STOCK_CONNECTION)), 2.0);
    }
    beside.accept(spring(broker, " hand-tuned, one outcome per 1,000", work), 1.0);
    beside.accept(raw(broker, work), 0.9);
    beside.accept(spring(broker, " hand-tuned, no flow control", work.with(Tuning.UNSAFE)), 0.0);
    beside.accept(raw(broker, work.with(Tuning.UNSAFE)).named("raw client, no flow control"), 0.0);
    return rows;
  }

  private static List<Row> sixteenThreads(BrokerKind broker) {
    Work work = Work.PLAIN.with(Pace.SIXTEEN_BLOCKING_THREADS).with(Tuning.DEFAULTS);
    Entrant peer = broker == BrokerKind.RABBITMQ ? cloudStream(work) : spring(broker, "", work);
    return List.of(new Row("sixteen blocking threads", Measure.RATE, annotated(work), peer, 4));
  }

  private static List<Row> oneThread(BrokerKind broker) {
    Work work = Work.PLAIN.with(Pace.ONE_BLOCKING_THREAD);
    return List.of(
        new Row("one blocking thread", Measure.RATE, annotated(work), raw(broker, work), 0.9));
  }

  private static List<Row> latency(BrokerKind broker) {
    Work work = Work.PLAIN.with(Pace.THOUSAND_A_SECOND);
    List<Row> rows = new ArrayList<>();
    BiConsumer<Entrant, Double> beside = (peer, target) -> {
      rows.add(new Row(
          "median latency at 1,000 a second", Measure.MEDIAN, annotated(work), peer, target));
      rows.add(new Row("p99 latency at 1,000 a second", Measure.P99, annotated(work), peer, 0));
    };
    beside.accept(raw(broker, work), 1 / 1.25);
    if (broker == BrokerKind.ARTEMIS) {
      beside.accept(raw(broker, work.with(Tuning.LATENCY)).named("raw client, no batchDelay"), 0.0);
    }
    return rows;
  }

  private static List<Row> startUp() {
    Entrant ours = tidings(Starting.class, Work.PLAIN).of(1);
    Entrant peer =
        tidings(Starting.CloudStream.class, Work.PLAIN).of(1).named("Spring Cloud Stream");
    return List.of(
        new Row("start to first message handled", Measure.TIME, ours, peer, 3),
        new Row("resident memory", Measure.RESIDENT, ours, peer, 2));
  }

  private static Entrant spring(BrokerKind broker, String how, Work work) {
    return broker == BrokerKind.ARTEMIS
        ? new Entrant("Spring JMS" + how, Jvm.SPRING, SpringJms.class, work)
        : new Entrant("Spring AMQP" + how, Jvm.SPRING, SpringAmqp.class, work);
  }

  private static Entrant cloudStream(Work work) {
    return new Entrant(
        "Spring Cloud Stream", Jvm.CLOUD_STREAM, Build.CLOUD_STREAM + ".CloudStream", work);
  }
}
