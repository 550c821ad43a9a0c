package dev.tidings.internal.receive;

import dev.tidings.Subscription;
import java.util.concurrent.atomic.LongAdder;

/** The running totals of one subscription. */
final class Counters {
  final LongAdder handled = new LongAdder();
  final LongAdder skipped = new LongAdder();
  final LongAdder failed = new LongAdder();
  final LongAdder retried = new LongAdder();
  final LongAdder deadLettered = new LongAdder();

  Subscription.Counts snapshot() {
    return new Subscription.Counts(
        handled.sum(), skipped.sum(), failed.sum(), retried.sum(), deadLettered.sum());
  }
}
