package dev.tidings.internal.publish;

import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.wire.Limits;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Sender;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A message on its way through a {@link Lane}, whose lock guards the fields that change. */
final class Pending implements Sender.Outgoing {
  private static final int MOST_RESENDS = 5;

  final Receipt receipt;
  final Deadline deadline;
  final int weight;

  /** Completed on a broker client's thread, so users never get this future. */
  final CompletableFuture<Receipt> outcome = new CompletableFuture<>();

  /** Whether to wait on past the deadline. */
  volatile BooleanSupplier patient = () -> false;

  /** Whether a sender was ever given it. */
  boolean written;

  /** Whether it has left the window. */
  boolean gone;

  private final Lane lane;
  private final Message message;
  private int rejections;

  Pending(Lane lane, Message message, Receipt receipt, Deadline deadline) {
    this.lane = lane;
    this.message = message;
    this.receipt = receipt;
    this.deadline = deadline;
    this.weight = Limits.weight(message);
  }

  boolean isLate() {
    return deadline.passed() && !patient.getAsBoolean();
  }

  @Override
  public Message message() {
    return message;
  }

  @Override
  public void confirmed() {
    lane.answered(this);
    outcome.complete(receipt);
  }

  @Override
  public void refused(BrokerException cause) {
    // Each resend may reach other queues again, so there are only a few.
    if (!cause.isRefusal() && ++rejections <= MOST_RESENDS) {
      return;
    }
    lane.answered(this);
    fail("the broker refused it: " + cause.getMessage(), cause);
  }

  /** Ends it in an error. Called without the lane's lock, once no sender can newly be given it. */
  void fail(String reason, @Nullable Throwable cause) {
    outcome.completeExceptionally(
        new PublishException(receipt.id(), receipt.topic(), reason, written, cause));
  }
}
