package dev.tidings.benchmarks.suite;

import dev.tidings.benchmarks.harness.Row;
import dev.tidings.conformance.rig.BrokerKind;
import java.util.List;

/** Lists of rows that are measured together. */
public interface Suite {
  /** Gives those on a broker. */
  List<List<Row>> on(BrokerKind broker);

  /** Gives those that need no broker. */
  default List<List<Row>> withoutBroker() {
    return List.of();
  }
}
