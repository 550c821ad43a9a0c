package dev.tidings.benchmarks.suite;

import dev.tidings.benchmarks.codec.Jmh;
import dev.tidings.benchmarks.harness.Entrant;
import dev.tidings.benchmarks.harness.Jvm;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.ours.WithAnnotations;
import dev.tidings.benchmarks.raw.RawArtemis;
import dev.tidings.benchmarks.raw.RawRabbit;
import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Work;
import dev.tidings.conformance.rig.BrokerKind;
import java.util.List;

/** The entrants that several suites have. */
final class Entrants {
  private Entrants() {}

  static Entrant tidings(Class<? extends Contender> type, Work work) {
    return new Entrant("Tidings", Jvm.TIDINGS, type, work);
  }

  static Entrant annotated(Work work) {
    return tidings(WithAnnotations.class, work);
  }

  static Entrant raw(BrokerKind broker, Work work) {
    return new Entrant(
        "raw client",
        Jvm.RAW,
        broker == BrokerKind.ARTEMIS ? RawArtemis.class : RawRabbit.class,
        work);
  }

  static List<Row> codec(Cargo cargo) {
    Work work = Work.PLAIN.with(cargo);
    Entrant ours = tidings(Jmh.class, work).of(1);
    Entrant direct = new Entrant("networknt and Jackson", Jvm.RAW, Jmh.Direct.class, work).of(1);
    return List.of(
        new Row("encode a " + cargo, Measure.ENCODING, ours, direct, 1),
        new Row("decode a " + cargo, Measure.DECODING, ours, direct, 1));
  }
}
