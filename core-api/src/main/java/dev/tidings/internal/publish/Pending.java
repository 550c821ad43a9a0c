package dev.tidings.internal.publish;

import dev.tidings.Receipt;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.publish.machine.Entry;
import dev.tidings.internal.wire.Limits;
import dev.tidings.spi.Message;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A message on its way through a {@link SendBuffer}. */
public final class Pending extends Entry {
  /** Completed on a broker client's thread, so users never get this future. */
  public final CompletableFuture<Receipt> outcome = new CompletableFuture<>();

  final Message message;
  final Duration delay;
  final Receipt receipt;
  final Deadline deadline;

  Pending(Message message, Duration delay, Receipt receipt, Deadline deadline) {
    super(Limits.weight(message), deadline.time());
    this.message = message;
    this.delay = delay;
    this.receipt = receipt;
    this.deadline = deadline;
  }
}
