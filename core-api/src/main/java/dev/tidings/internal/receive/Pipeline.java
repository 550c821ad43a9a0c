package dev.tidings.internal.receive;

import dev.tidings.Delivery;
import dev.tidings.Extension;
import dev.tidings.Metadata;
import dev.tidings.internal.extension.LogContext;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.handler.Handler;
import dev.tidings.internal.handler.HandlerDelivery;
import dev.tidings.internal.handler.Invoker;
import dev.tidings.internal.handler.Plan;
import dev.tidings.internal.handler.Router;
import dev.tidings.internal.handler.SubscriberDefinition;
import dev.tidings.internal.publish.PublishScope;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.EnvelopeReader;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Message;
import dev.tidings.spi.Received;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One attempt at one message: read it, run its handlers, and decide what becomes of each failure.
 */
final class Pipeline {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  private static final CompletableFuture<List<Retry>> FINISHED =
      CompletableFuture.completedFuture(List.of());

  record Prepared(Envelope envelope, Plan plan) {}

  record Retry(Metadata of, Message copy, Duration delay) {}

  private final SubscriberDefinition subscriber;
  private final EnvelopeReader reader;
  private final Router router;
  private final Invoker invoker;
  private final Owed owed;
  private final Parking parking;
  private final Counters counters;
  private final Seam seam = new Seam();

  /** The tokens of the broadcast handlers that have not been told of the last gap. */
  private final Set<String> untold = ConcurrentHashMap.newKeySet();

  Pipeline(
      SubscriberDefinition subscriber,
      EnvelopeReader reader,
      Router router,
      Invoker invoker,
      Owed owed,
      Parking parking,
      Counters counters) {
    this.subscriber = subscriber;
    this.reader = reader;
    this.router = router;
    this.invoker = invoker;
    this.owed = owed;
    this.parking = parking;
    this.counters = counters;
  }

  void noteGap() {
    subscriber.handlers().forEach(handler -> untold.add(handler.token()));
  }

  /** Reads a job's message, or a copy of it that is retried in place. */
  Prepared prepare(Job job, Message message) {
    String brokerId = job.received.brokerId();
    try {
      Envelope envelope = reader.read(message, brokerId);
      if (!envelope.retryHeaders().isCopy() && seam.wasInHistory(envelope)) {
        return new Prepared(envelope, Plan.NOT_OURS);
      }
      return new Prepared(
          envelope,
          router.route(envelope, topic -> !subscriber.broadcast() && owed.test(topic, job)));
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return new Prepared(
          reader.readHeaders(message, brokerId), Plan.failed(Failure.unreadable(e)));
    }
  }

  /** Gives a message from history in the form in which the group handles it. */
  Message fromHistory(Received stored) {
    Envelope envelope = reader.read(stored.message(), stored.brokerId());
    seam.readFromHistory(envelope);
    return RetryHeaders.replayed(envelope, false);
  }

  /** Parks a message that the broker has handed out too often. */
  void parkUnread(Job job) {
    if (job.tap.begin(job)) {
      String reason = "it was delivered " + job.received.deliveries()
          + " times without being settled; it may be killing the process, or connections keep dropping";
      Envelope envelope = reader.readHeaders(job.received.message(), job.received.brokerId());
      settleAfter(
          job,
          run(
              job,
              new Prepared(
                  envelope, Plan.failed(Failure.hopeless(Failure.DELIVERY_LIMIT, reason)))));
    }
  }

  /**
   * Runs the handlers on this thread. The result comes once what they published and any dead
   * letters are confirmed, and lists the retries that are still to be arranged.
   */
  CompletableFuture<List<Retry>> run(Job job, Prepared prepared) {
    Plan plan = prepared.plan();
    RetryHeaders retryHeaders = prepared.envelope().retryHeaders();
    if (plan.skipped()) {
      counters.skipped.increment();
      invoker.note(Extension.Outcome.Kind.SKIPPED, prepared.envelope());
    }
    List<CompletableFuture<@Nullable Failure>> open = new ArrayList<>();
    for (Plan.Call call : plan.calls()) {
      Handler handler = call.handler();
      boolean afterGap = !untold.isEmpty() && untold.remove(handler.token());
      CompletableFuture<?> outcome = call(
          call,
          new HandlerDelivery(
              prepared.envelope(),
              call,
              job.received.deliveries() > 1,
              afterGap,
              retryHeaders.isReplay()),
          retryHeaders.isReplayedAgain());
      if (outcome == null) {
        counters.handled.increment();
      } else {
        open.add(outcome.handle((none, error) -> judge(handler, error)));
      }
    }
    if (open.isEmpty() && plan.failures().isEmpty()) {
      return FINISHED;
    }
    return all(open)
        .thenCompose(none -> dispose(
            job,
            prepared,
            Stream.concat(
                    plan.failures().stream(),
                    open.stream().flatMap(failure -> Stream.ofNullable(failure.join())))
                .toList()));
  }

  /** Runs one handler. Null is plain success; otherwise the future tells. */
  private @Nullable CompletableFuture<?> call(Plan.Call call, Delivery delivery, boolean again) {
    PublishScope scope = PublishScope.open();
    try {
      // An inbox would remember the message as done, so what the handler published must be safe
      // before that commits.
      invoker.run(call, delivery, again, scope::await);
      return scope.close();
    } catch (Throwable error) {
      var unused = scope.close();
      return CompletableFuture.failedFuture(error);
    } finally {
      // A handler that leaves its thread interrupted must not fail the next one, or our own I/O.
      Thread.interrupted();
    }
  }

  private @Nullable Failure judge(Handler handler, @Nullable Throwable error) {
    if (error != null) {
      return Failure.thrown(handler, error);
    }
    counters.handled.increment();
    return null;
  }

  private CompletableFuture<List<Retry>> dispose(
      Job job, Prepared prepared, List<Failure> failures) {
    Envelope envelope = prepared.envelope();
    int attempts = envelope.retryHeaders().attempts();
    List<Retry> retries = new ArrayList<>();
    List<CompletableFuture<?>> parked = new ArrayList<>();
    for (Failure failure : failures) {
      counters.failed.increment();
      List<String> others = prepared.plan().othersThan(failure);
      if (subscriber.broadcast()) {
        log(Level.ERROR, envelope, failure, "a broadcast does not retry");
      } else if (job.tap.isClosed()) {
        return CompletableFuture.failedFuture(
            new IllegalStateException("the original has gone back to the broker"));
      } else if (attempts < failure.delays().size()) {
        Duration delay = invoker.retryDelay(failure.delays().get(attempts));
        retries.add(new Retry(
            envelope, RetryHeaders.retry(envelope, failure.handlerName(), others), delay));
        counters.retried.increment();
        invoker.note(Extension.Outcome.Kind.RETRIED, envelope);
        log(Level.WARN, envelope, failure, "it is retried in " + Durations.format(delay));
      } else {
        Message copy = RetryHeaders.deadLetter(
            envelope,
            failure.handlerName(),
            others,
            failure.cause(),
            failure.reason(),
            failure.stackTrace());
        parked.add(parking.bury(job, envelope, copy).thenRun(() -> {
          counters.deadLettered.increment();
          invoker.note(Extension.Outcome.Kind.DEAD_LETTERED, envelope);
        }));
        log(Level.ERROR, envelope, failure, "it becomes a dead letter");
      }
    }
    return all(parked).thenApply(none -> retries);
  }

  private void log(Level level, Envelope envelope, Failure failure, String fate) {
    // The stack is shown on the first and the last attempt, which is enough to find the fault.
    boolean showStack = level == Level.ERROR || envelope.retryHeaders().attempts() == 0;
    try (LogContext context = invoker.logContext(envelope)) {
      LOG.atLevel(level)
          .setCause(showStack ? failure.error() : null)
          .log(
              "{} failed on message {} (attempt {}), and {}: {}",
              failure.handlerName() != null
                  ? subscriber.name() + "/" + failure.handlerName()
                  : subscriber.name(),
              envelope.id(),
              envelope.retryHeaders().attempts() + 1,
              fate,
              failure.reason());
    } catch (Throwable e) {
      // Printing an exception runs its author's code, which must not stop the parking.
    }
  }

  /** Has the broker hold the retries. */
  CompletableFuture<?> handToBroker(Job job, List<Retry> retries) {
    return retries.isEmpty()
        ? FINISHED
        : all(retries.stream()
            .map(retry -> parking.retry(job, retry.of(), retry.copy(), retry.delay()))
            .toList());
  }

  void settleAfter(Job job, CompletableFuture<?> work) {
    var unused = work.whenComplete((none, error) -> {
      if (error == null) {
        job.tap.settle(job);
      } else {
        abandon(job, error);
      }
    });
  }

  /**
   * Makes sure that a job which cannot be settled goes back to the broker. Its tap has nearly
   * always closed already.
   */
  void abandon(Job job, Throwable error) {
    job.tap.kill(BrokerException.unreachable("a message could not be settled: " + error, error));
  }

  private static CompletableFuture<?> all(List<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }
}
