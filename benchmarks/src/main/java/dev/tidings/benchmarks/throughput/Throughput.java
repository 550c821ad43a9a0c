package dev.tidings.benchmarks.throughput;

import dev.tidings.benchmarks.harness.Contender;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.work.Order;
import dev.tidings.conformance.rig.BrokerKind;

/**
 * One thread publishes orders without waiting, and one group handles them. The clock runs from the
 * first publish until every order is confirmed and handled.
 */
public abstract class Throughput implements Contender {
  final Tally tally = new Tally();

  Throughput() {}

  /** Gives the row whose peer is the broker's own client, tuned by hand. */
  public static Row besideRawClient(BrokerKind broker) {
    return new Row(
        "asynchronous, an outcome per message",
        "messages a second",
        WithTidings::new,
        "raw client",
        broker == BrokerKind.ARTEMIS ? RawArtemis::new : RawRabbit::new,
        0.7);
  }

  /** Starts a publish, whose outcome goes to the tally. */
  abstract void publish(Order order) throws Exception;

  @Override
  public final double round(int messages) throws Exception {
    int first = tally.begin(messages);
    long start = System.nanoTime();
    for (int i = 0; i < messages; i++) {
      publish(Order.number(first + i));
    }
    tally.awaitEnd();
    return messages * 1e9 / (System.nanoTime() - start);
  }
}
