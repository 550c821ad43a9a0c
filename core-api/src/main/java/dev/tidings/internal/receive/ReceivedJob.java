package dev.tidings.internal.receive;

import dev.tidings.internal.receive.machine.Job;
import dev.tidings.internal.wire.Limits;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Received;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A job with its delivery. */
final class ReceivedJob extends Job {
  final ConsumerDriver owner;
  final Connection connection;

  /** Whether it is the first that its receiver got. */
  final boolean first;

  volatile Received received;

  /** What reading its key made of it. A waiting message must take no more room than its bytes. */
  @Nullable
  WeakReference<Processor.Prepared> prepared;

  /** Its latest task. */
  @Nullable
  Execution execution;

  /** What the broker has recorded of its starts, if it is a suspect. */
  StartLog.@Nullable Starts starts;

  /** The copies that share its body, and may still be on their way. */
  final AtomicInteger copying = new AtomicInteger();

  ReceivedJob(ConsumerDriver owner, Connection connection, Received received, boolean first) {
    super(
        received.deliveries(),
        Limits.weight(received.message()),
        RetryHeaders.retriedHandler(received.message()));
    this.owner = owner;
    this.connection = connection;
    this.received = received;
    this.first = first;
  }

  void spool() throws IOException {
    received = received.spooled();
  }

  void free() {
    if (copying.get() == 0) {
      received.message().body().free();
    }
  }
}
