package dev.tidings.internal.receive;

import dev.tidings.Delivery;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.EnvelopeView;

/** The {@link Delivery} that a handler gets. */
final class Arrival extends EnvelopeView implements Delivery {
  private final boolean redelivered;
  private final boolean validated;
  private final boolean afterGap;

  Arrival(Envelope envelope, boolean redelivered, boolean validated, boolean afterGap) {
    super(envelope);
    this.redelivered = redelivered;
    this.validated = validated;
    this.afterGap = afterGap;
  }

  @Override
  public int attempt() {
    return envelope().trail().attempts() + 1;
  }

  @Override
  public boolean redelivered() {
    return redelivered;
  }

  @Override
  public boolean validated() {
    return validated;
  }

  @Override
  public boolean afterGap() {
    return afterGap;
  }
}
