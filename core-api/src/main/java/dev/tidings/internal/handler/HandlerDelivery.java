package dev.tidings.internal.handler;

import dev.tidings.Delivery;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.EnvelopeView;

/** The {@link Delivery} that a handler gets. */
public final class HandlerDelivery extends EnvelopeView implements Delivery {
  private final boolean validated;
  private final boolean redelivered;
  private final boolean afterGap;
  private final boolean replay;

  /** Makes the one for a call. */
  public HandlerDelivery(
      Envelope envelope, Plan.Call call, boolean redelivered, boolean afterGap, boolean replay) {
    super(envelope);
    this.validated = call.validated();
    this.redelivered = redelivered;
    this.afterGap = afterGap;
    this.replay = replay;
  }

  @Override
  public int attempt() {
    return envelope().retryHeaders().attempts() + 1;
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

  @Override
  public boolean replay() {
    return replay;
  }
}
