package dev.tidings.internal.publish;

import dev.tidings.InvalidMessageException;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.wire.HeaderWriter;
import dev.tidings.internal.wire.Limits;
import dev.tidings.spi.Message;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Where one kind of message leaves the bus: its headers are written here, and it joins its
 * channel's buffer.
 */
final class ChannelPublisher {
  /** A message with its form on the wire. */
  record Ready(EncodedMessage outbound, Message message) {
    Receipt receipt() {
      return outbound.receipt();
    }

    PublishException notSent(String reason) {
      return new PublishException(receipt().id(), receipt().topic(), reason, false, null);
    }

    PublishException tooSlow() {
      return notSent(
          "too many earlier publishes are still waiting for the broker or for their callbacks");
    }
  }

  final SendBuffer buffer;
  final Callbacks callbacks;

  private final HeaderWriter stamp;
  private final Extensions extensions;

  ChannelPublisher(
      HeaderWriter stamp, SendBuffer buffer, Callbacks callbacks, Extensions extensions) {
    this.stamp = stamp;
    this.buffer = buffer;
    this.callbacks = callbacks;
    this.extensions = extensions;
  }

  /** Throws {@link InvalidMessageException} past a limit. */
  Ready stamp(EncodedMessage outbound) {
    Message message = stamp.message(outbound.receipt(), outbound.headers(), outbound.bytes());
    String breach = Limits.breach(message);
    if (breach != null) {
      throw new InvalidMessageException("The message cannot be sent: " + breach, null);
    }
    return new Ready(outbound, message);
  }

  Pending submit(Ready ready, Deadline deadline) {
    return submit(ready, deadline, true);
  }

  private Pending submit(Ready ready, Deadline deadline, boolean waitForRoom) {
    Pending pending = new Pending(ready.message(), Duration.ZERO, ready.receipt(), deadline);
    buffer.submit(pending, waitForRoom);
    if (!extensions.isEmpty()) {
      extensions.sending(ready.outbound(), callbacks.observed(pending.outcome));
    }
    return pending;
  }

  /**
   * For a caller that bounds what it has under way by itself, and must not be held up by one
   * blocked channel.
   */
  CompletableFuture<Receipt> submitWithoutWaiting(Ready ready) {
    return callbacks.relay(submit(ready, buffer.deadline(), false).outcome);
  }

  CompletableFuture<Receipt> submitAsync(Ready ready) {
    Deadline deadline = buffer.deadline();
    return callbacks.relay(deadline, () -> submit(ready, deadline).outcome, ready::tooSlow);
  }
}
