package dev.tidings.internal.handler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a message is not finished.
 *
 * @param handlers those that it is still owed to; none if it reached no handler
 * @param cause the kind of failure
 * @param reason what went wrong
 * @param error what a handler threw
 * @param delays the retries that it is worth
 */
public record Failure(
    List<Handler> handlers,
    String cause,
    String reason,
    @Nullable Throwable error,
    List<Duration> delays) {
  /** It breaks its contract. */
  static final String INVALID = "invalid";

  /** It is not the JSON or text that it has to be, or has no type. */
  static final String UNREADABLE = "unreadable";

  /** It is past a size limit. */
  static final String TOO_LARGE = "too-large";

  /** This instance cannot read its version. */
  static final String UNKNOWN_VERSION = "unknown-version";

  /** It is owed to the group, and this instance has no handler for it. */
  static final String UNCLAIMED = "unclaimed";

  /** It was handed out too often without being settled. */
  public static final String DELIVERY_LIMIT = "delivery-limit";

  /** Gives the failure of a handler or upcaster that threw. */
  public static Failure thrown(Handler handler, Throwable thrown) {
    boolean wrapped = thrown instanceof CompletionException || thrown instanceof ExecutionException;
    Throwable error =
        wrapped && thrown.getCause() != null ? requireNonNull(thrown.getCause()) : thrown;
    String cause = error.getClass().getName();
    List<Duration> delays =
        guarded(() -> handler.retry().delaysFor(error), handler.retry().delays());
    return new Failure(List.of(handler), cause, guarded(error::toString, cause), error, delays);
  }

  /** Gives a failure that no retry can mend. */
  public static Failure hopeless(String cause, String reason) {
    return new Failure(List.of(), cause, reason, null, List.of());
  }

  /** Gives the failure of a message that made the reading itself go wrong. */
  public static Failure unreadable(Throwable error) {
    return new Failure(List.of(), UNREADABLE, "it could not be read: " + error, error, List.of());
  }

  /** Returns the failure of a message that took too long before it reached a handler. */
  public static Failure timedOut(TimeoutException error, List<Duration> delays) {
    return new Failure(List.of(), error.getClass().getName(), error.toString(), error, delays);
  }

  /** Returns the first of a kind among what was thrown and its causes. */
  public <T extends Throwable> Optional<T> find(Class<T> kind) {
    return guarded(
        () -> RetryPolicy.causes(error).filter(kind::isInstance).map(kind::cast).findFirst(),
        Optional.empty());
  }

  /** Gives the name of the first handler that it is owed to. */
  public @Nullable String handlerName() {
    return handlers.isEmpty() ? null : handlers.get(0).name();
  }

  /**
   * Gives the stack trace of what was thrown, with the root cause first so that cutting it short
   * keeps that.
   */
  public @Nullable String stackTrace() {
    Throwable thrown = error;
    return thrown == null
        ? null
        : guarded(
            () -> {
              List<Throwable> chain =
                  new ArrayList<>(Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                      .limit(5)
                      .toList());
              Collections.reverse(chain);
              return chain.stream()
                  .map(link -> link
                      + Arrays.stream(link.getStackTrace())
                          .limit(12)
                          .map(frame -> "\n\tat " + frame)
                          .collect(Collectors.joining()))
                  .collect(Collectors.joining("\nWrapped by: "));
            },
            cause);
  }

  /** An exception's own methods are user code, and can throw too. */
  private static <T> T guarded(Supplier<@Nullable T> work, T fallback) {
    try {
      return requireNonNullElse(work.get(), fallback);
    } catch (Throwable e) {
      return fallback;
    }
  }
}
