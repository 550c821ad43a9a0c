package dev.tidings.internal.handler;

import dev.tidings.DoNotRetryException;
import dev.tidings.Retry;
import dev.tidings.internal.payload.Mistakes;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.settings.Placeholders;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a failure is tried again.
 *
 * @param delays the wait before each retry
 * @param never exceptions that are not retried
 */
public record RetryPolicy(List<Duration> delays, List<Class<? extends Throwable>> never) {
  /** Causes can form a loop. */
  private static final int DEEPEST_CAUSE = 20;

  /** Gives the delays that apply to an exception. */
  List<Duration> delaysFor(Throwable error) {
    boolean hopeless = causes(error)
        .anyMatch(cause -> cause instanceof DoNotRetryException
            || never.stream().anyMatch(type -> type.isInstance(cause)));
    return hopeless ? List.of() : delays;
  }

  static Stream<Throwable> causes(@Nullable Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
  }

  /** Gives this policy with what an annotation changes. */
  RetryPolicy with(@Nullable Retry retry, Placeholders placeholders, Mistakes mistakes) {
    if (retry == null) {
      return this;
    }
    String text = mistakes.attempt(() -> placeholders.text(String.join(",", retry.delays())));
    List<Duration> stated =
        text == null || retry.delays().length == 0 || Placeholders.isUnresolved(text)
            ? null
            : mistakes.attempt(() -> Durations.parseDelays(text));
    return new RetryPolicy(
        stated != null ? stated : delays,
        Stream.concat(never.stream(), Arrays.stream(retry.never())).toList());
  }
}
