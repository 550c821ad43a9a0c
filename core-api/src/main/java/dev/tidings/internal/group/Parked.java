package dev.tidings.internal.group;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.DeadLetter;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.EnvelopeView;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.Message;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The {@link DeadLetter} that users see. One without our marks was parked by the broker itself. */
final class Parked extends EnvelopeView implements DeadLetter {
  Parked(Envelope envelope) {
    super(envelope);
  }

  Message redriven() {
    return RetryHeaders.fresh(envelope());
  }

  @Override
  public byte[] body() {
    return envelope().message().body().bytes().clone();
  }

  @Override
  public byte[] payload() {
    return envelope().payload().bytes().clone();
  }

  @Override
  public String cause() {
    return requireNonNullElse(envelope().retryHeaders().cause(), Failure.DELIVERY_LIMIT);
  }

  @Override
  public String reason() {
    return requireNonNullElse(
        envelope().retryHeaders().reason(), "the broker parked it, by a limit of its own");
  }

  @Override
  public @Nullable String handler() {
    return envelope().retryHeaders().handler();
  }

  @Override
  public @Nullable String stackTrace() {
    return envelope().retryHeaders().stackTrace();
  }

  @Override
  public int attempts() {
    return envelope().retryHeaders().attempts();
  }

  @Override
  public @Nullable Instant failedAt() {
    return envelope().retryHeaders().failedAt();
  }
}
