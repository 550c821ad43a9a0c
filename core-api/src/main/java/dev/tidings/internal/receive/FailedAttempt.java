package dev.tidings.internal.receive;

import dev.tidings.RetryAfterException;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.receive.machine.Failed;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** A failure with all that its retry or dead letter is made from. */
final class FailedAttempt extends Failed {
  /** Stands for the handlers that did not start because one before them timed out. */
  static final String UNTRIED = "untried";

  final Envelope envelope;
  final Failure failure;
  private final Message tried;

  /** The tokens of the handlers that its copy is not for. */
  private final List<String> others;

  private FailedAttempt(
      Message tried,
      Envelope envelope,
      Failure failure,
      List<String> others,
      Verdict verdict,
      Duration delay) {
    super(
        failure.handlerName(),
        verdict,
        Collections.min(List.of(delay, Group.MAX_DELAY)).toNanos(),
        envelope.retryHeaders().attempts() == 0,
        failure.find(OutOfMemoryError.class).isPresent());
    this.tried = tried;
    this.envelope = envelope.unparsed();
    this.failure = failure;
    this.others = others;
  }

  /**
   * Judges a failure by its handler's retry delays.
   *
   * @param adjust what extensions make of a delay
   */
  static FailedAttempt of(
      Message tried,
      Envelope envelope,
      Failure failure,
      List<String> others,
      UnaryOperator<Duration> adjust) {
    List<Duration> delays = failure.delays();
    if (delays.isEmpty()) {
      Verdict verdict = failure.cause().equals(UNTRIED) ? Verdict.UNTRIED : Verdict.HOPELESS;
      return new FailedAttempt(tried, envelope, failure, others, verdict, Duration.ZERO);
    }
    int attempts = envelope.retryHeaders().attempts();
    var chosen = failure.find(RetryAfterException.class).map(RetryAfterException::delay);
    Verdict verdict = attempts >= delays.size()
        ? attempts > delays.size() ? Verdict.SPARED : Verdict.EXHAUSTED
        : chosen.isPresent() ? Verdict.RETRY_AFTER : Verdict.RETRY;
    Duration delay = chosen.orElse(delays.get(Math.min(attempts, delays.size() - 1)));
    return new FailedAttempt(tried, envelope, failure, others, verdict, adjust.apply(delay));
  }

  /** Returns the message for the next attempt or, if this one was not spent, for the same. */
  Message retry(boolean spent) {
    if (spent) {
      return RetryHeaders.retry(envelope, failure.handlerName(), others);
    }
    return others.isEmpty() ? tried : RetryHeaders.again(envelope, failure.handlerName(), others);
  }

  Message deadLetter() {
    return RetryHeaders.deadLetter(
        envelope,
        failure.handlerName(),
        others,
        failure.cause(),
        failure.reason(),
        failure.stackTrace());
  }
}
