package dev.tidings.internal.extension;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidings.Extension;
import dev.tidings.Health;
import dev.tidings.InvalidMessageException;
import dev.tidings.Metadata;
import dev.tidings.Receipt;
import dev.tidings.integration.BusAccess;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.Inbox;
import dev.tidings.integration.Outbox;
import dev.tidings.integration.RetryControl;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The extensions of one bus. Only an interceptor can fail a message: what any other method throws
 * is logged.
 */
public final class Extensions {
  private static final Logger LOG = LoggerFactory.getLogger(Extensions.class);
  /** The stage of a handler that returns none. */
  public static final CompletionStage<?> DONE = CompletableFuture.completedStage(true);

  private static final String MESSAGE_ID = "messageId";

  private final List<Extension> all;
  private final List<RetryControl> retryControls;
  private final Deque<Extension> started = new ArrayDeque<>();

  /** Takes them in the order in which they were added. */
  public Extensions(List<Extension> all) {
    this.all = List.copyOf(all);
    this.retryControls = ofKind(RetryControl.class).toList();
  }

  /** Returns whether there are none, so that nothing needs to be prepared for them. */
  public boolean isEmpty() {
    return all.isEmpty();
  }

  /** Returns the first of a kind. */
  public <T extends Extension> Optional<T> find(Class<T> kind) {
    return ofKind(kind).findFirst();
  }

  /** Starts each. */
  public synchronized void start(BusAccess bus) {
    for (Extension extension : all) {
      extension.start(bus);
      started.push(extension);
    }
  }

  /** Stops those that started, the last first. */
  public synchronized void stop() {
    while (!started.isEmpty()) {
      guarded(started.pop(), Extension::stop);
    }
  }

  /**
   * Returns a message as the interceptors leave it.
   *
   * @throws InvalidMessageException if one refuses it
   */
  public EncodedMessage publish(EncodedMessage message, Object payload) {
    if (all.isEmpty()) {
      return message;
    }
    Map<String, String> headers = new HashMap<>(message.headers());
    Extension.PublishCall call = new InterceptedPublish(message, payload, headers);
    for (Extension extension : all) {
      try {
        extension.publish(call);
        if (headers.containsKey(null) || headers.containsValue(null)) {
          throw new IllegalArgumentException("it set a header whose name or value is null");
        }
      } catch (RuntimeException e) {
        throw new InvalidMessageException(
            "The extension " + extension.getClass().getName() + " refused the message: "
                + requireNonNullElse(e.getMessage(), e.toString()),
            e);
      }
    }
    return message.withHeaders(headers);
  }

  /** Tells the listeners of a message that leaves for the broker. */
  public void sending(EncodedMessage message, CompletableFuture<Receipt> outcome) {
    if (!all.isEmpty()) {
      CompletionStage<Receipt> view = outcome.minimalCompletionStage();
      tell(extension -> extension.onSend(message, view));
    }
  }

  /**
   * Runs a handler inside every interceptor.
   *
   * @param inbox whether its subscriber says {@code inbox = true}
   * @param again whether this is a replay that asked to be handled again
   */
  public CompletionStage<?> handle(
      Extension.HandlerCall call, boolean inbox, boolean again, Extension.Invocation handler)
      throws Throwable {
    AtomicReference<CompletionStage<?>> stage = new AtomicReference<>(DONE);
    Extension.Invocation chain = () -> {
      stage.set(handler.proceed());
      return requireNonNull(stage.get());
    };
    for (int i = all.size() - 1; i >= 0; i--) {
      Extension extension = all.get(i);
      Extension.Invocation inner = chain;
      Extension.Invocation next = inbox && extension instanceof Inbox store
          ? () -> {
            store.handleOnce(call, again, inner);
            return DONE;
          }
          : inner;
      chain = () -> {
        extension.handle(call, next);
        return requireNonNull(stage.get());
      };
    }
    return chain.proceed();
  }

  /** Tells the listeners what became of a received message. */
  public void report(Extension.Outcome outcome) {
    tell(extension -> extension.onOutcome(outcome));
  }

  /** Puts a message's id, and what the extensions supply for it, into this thread's MDC. */
  public LogContext logContext(Metadata message) {
    LogContext supplied = null;
    if (!all.isEmpty()) {
      Map<String, String> entries = new HashMap<>();
      tell(extension -> entries.putAll(extension.logContext(message)));
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        if (entry.getKey() != null && entry.getValue() != null) {
          supplied = new LogContext(entry.getKey(), entry.getValue(), supplied);
        }
      }
    }
    return new LogContext(MESSAGE_ID, message.id(), supplied);
  }

  /** Returns the wait before a retry, which is never negative. */
  public Duration retryDelay(Duration planned) {
    Duration delay = planned;
    for (RetryControl control : retryControls) {
      try {
        delay = requireNonNull(control.retryDelay(delay), "retryDelay returned null");
      } catch (RuntimeException e) {
        logFailure(control, e);
      }
    }
    return delay.isNegative() ? Duration.ZERO : delay;
  }

  /** Returns whether groups may take a run of failures for an outage. The test kit says no. */
  public boolean detectsOutages() {
    return retryControls.stream().allMatch(RetryControl::detectsOutages);
  }

  /** Returns what the outbox reports. */
  public List<Health.Part> health() {
    return ofKind(Outbox.class).flatMap(outbox -> outbox.health().stream()).toList();
  }

  private <T> Stream<T> ofKind(Class<T> kind) {
    return all.stream().filter(kind::isInstance).map(kind::cast);
  }

  private void tell(Consumer<Extension> news) {
    all.forEach(extension -> guarded(extension, news));
  }

  private static void guarded(Extension extension, Consumer<Extension> call) {
    try {
      call.accept(extension);
    } catch (RuntimeException e) {
      logFailure(extension, e);
    }
  }

  private static void logFailure(Extension extension, RuntimeException failure) {
    LOG.error("The extension {} failed", extension.getClass().getName(), failure);
  }
}
