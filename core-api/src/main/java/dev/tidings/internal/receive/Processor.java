package dev.tidings.internal.receive;

import dev.tidings.Extension.Outcome.Kind;
import dev.tidings.Metadata;
import dev.tidings.internal.extension.Extensions;
import dev.tidings.internal.extension.LogContext;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.handler.HandlerDelivery;
import dev.tidings.internal.handler.Invoker;
import dev.tidings.internal.handler.Plan;
import dev.tidings.internal.handler.Router;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.publish.PublishScope;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.EnvelopeReader;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.Group;
import dev.tidings.spi.Message;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Reads one consumer's messages, calls their handlers, and counts and logs what comes of it. */
final class Processor {
  private static final Logger LOG = LoggerFactory.getLogger(Processor.class);

  record Prepared(Envelope envelope, Plan plan) {}

  /**
   * What is open once a handler's thread has returned. With neither, it has succeeded.
   *
   * @param stage the work that it returned
   * @param outcome the confirmation of what it published, or what it threw
   */
  record Called(
      @Nullable CompletionStage<?> stage, @Nullable CompletableFuture<?> outcome) {}

  final SubscriberDefinition subscriber;
  final Counters counters;
  private final EnvelopeReader reader;
  private final Router router;
  private final Invoker invoker;
  private final Owed owed;

  /** What a broadcast has had, or what a group has read from the end of its history. */
  private final Deduplicator seen = new Deduplicator();

  /** The tokens of the broadcast handlers that have not been told of the last gap. */
  private final Set<String> untold = ConcurrentHashMap.newKeySet();

  Processor(
      SubscriberDefinition subscriber,
      Group group,
      EnvelopeReader reader,
      Router router,
      Invoker invoker,
      Counters counters) {
    this.subscriber = subscriber;
    this.reader = reader;
    this.router = router;
    this.invoker = invoker;
    this.owed = new Owed(group);
    this.counters = counters;
  }

  void noteGap() {
    subscriber.handlers().forEach(handler -> untold.add(handler.token()));
  }

  /** Reads a job's message, or a copy of it that is retried in place. */
  Prepared prepare(ReceivedJob job, Message message) {
    try {
      Envelope envelope = reader.read(message);
      if (!envelope.retryHeaders().isCopy() && isRepeat(envelope)) {
        return new Prepared(envelope, Plan.NOT_OURS);
      }
      return new Prepared(
          envelope,
          router.route(
              envelope,
              topic -> !subscriber.broadcast() && owed.test(topic, envelope.time(), job)));
    } catch (RuntimeException | Error e) {
      return new Prepared(headers(message), Plan.failed(Failure.unreadable(e)));
    }
  }

  private boolean isRepeat(Envelope envelope) {
    if (!subscriber.broadcast()) {
      return subscriber.fromHistory() && seen.contains(envelope);
    }
    boolean repeat = envelope.isResent() && seen.contains(envelope);
    seen.add(envelope);
    return repeat;
  }

  /** Reads a message without touching a body that may be what kills the process. */
  Envelope headers(Message message) {
    return reader.readHeaders(message);
  }

  /** Reads a message from history, which its queue may hold too. */
  Envelope fromHistory(Message stored) {
    Envelope envelope = reader.read(stored);
    seen.add(envelope);
    return envelope;
  }

  /** Runs one handler. */
  Called call(ReceivedJob job, Envelope envelope, Plan.Call call) {
    RetryHeaders marks = envelope.retryHeaders();
    boolean afterGap = !untold.isEmpty() && untold.remove(call.handler().token());
    PublishScope scope = PublishScope.open();
    try {
      // An inbox would remember the message as done, so what the handler published must be safe
      // before that commits.
      CompletionStage<?> stage = invoker.run(
          call,
          new HandlerDelivery(
              envelope, call, job.received.deliveries() > 1, afterGap, marks.isReplay()),
          marks.isReplayedAgain(),
          scope::await);
      return new Called(stage.equals(Extensions.DONE) ? null : stage, scope.close());
    } catch (Throwable error) {
      var unused = scope.close();
      return new Called(null, CompletableFuture.failedFuture(error));
    }
  }

  FailedAttempt judge(Message tried, Prepared prepared, Failure failure) {
    if (!failure.cause().equals(FailedAttempt.UNTRIED)) {
      counters.failed.increment();
    }
    return FailedAttempt.of(
        tried,
        prepared.envelope(),
        failure,
        prepared.plan().othersThan(failure),
        invoker::retryDelay);
  }

  void note(Kind outcome, Metadata message) {
    switch (outcome) {
      case SKIPPED -> counters.skipped.increment();
      case RETRIED -> counters.retried.increment();
      case DEAD_LETTERED -> counters.deadLettered.increment();
    }
    invoker.note(outcome, message);
  }

  void log(Level level, FailedAttempt attempt, String fate) {
    Failure failure = attempt.failure;
    int attempts = attempt.envelope.retryHeaders().attempts();
    // The stack is shown on the first and the last attempt, which is enough to find the fault.
    log(
        level,
        attempt.envelope,
        level == Level.ERROR || attempts == 0 ? failure.error() : null,
        (failure.handlerName() == null ? "" : "/" + failure.handlerName()) + " failed on message "
            + attempt.envelope.id() + " (attempt " + (attempts + 1) + "), and " + fate + ": "
            + failure.reason());
  }

  /** Logs a line about a message, which goes on from the subscriber's name. */
  void log(Level level, Metadata message, @Nullable Throwable stack, String text) {
    try (LogContext context = invoker.logContext(message)) {
      LOG.atLevel(level).setCause(stack).log("{}{}", subscriber.name(), text);
    } catch (Throwable e) {
      // Printing an exception runs its author's code, which must not stop the parking.
    }
  }
}
