package dev.tidings.internal.receive;

import dev.tidings.Extension.Outcome.Kind;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.publish.Pending;
import dev.tidings.internal.publish.Publishing;
import dev.tidings.internal.publish.SendBuffer;
import dev.tidings.internal.receive.machine.Effect;
import dev.tidings.internal.settings.Durations;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.event.Level;

/** Sends one consumer's retries and dead letters. All of it runs on the consumer's executor. */
final class RetrySender {
  /** After this, and a second more for each megabyte, a retry is made in place. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Sending a dead letter again would only repeat one that a blocked broker is yet to read. */
  private static final Deadline NEVER = new Deadline(Long.MAX_VALUE);

  private final SubscriberDriver driver;
  private final Declaration to;
  private final Processor processor;
  private final Publishing publishing;
  private final Executor serial;
  private final Map<Pending, SendBuffer> unconfirmed = new HashMap<>();
  private Deadline nextError = Deadline.in(Duration.ZERO);

  RetrySender(
      SubscriberDriver driver,
      Declaration to,
      Processor processor,
      Publishing publishing,
      Executor serial) {
    this.driver = driver;
    this.to = to;
    this.processor = processor;
    this.publishing = publishing;
    this.serial = serial;
  }

  void perform(Effect.OnBroker effect) {
    if (effect instanceof Effect.Report report) {
      processor.log(Level.ERROR, (FailedAttempt) report.failure(), "a broadcast does not retry");
    } else if (effect instanceof Effect.Retry retry) {
      FailedAttempt failed = (FailedAttempt) retry.failure();
      Duration delay = Duration.ofNanos(retry.delay());
      processor.note(Kind.RETRIED, failed.envelope);
      processor.log(Level.WARN, failed, "it is retried in " + Durations.format(delay));
      if (!retry.inPlace()) {
        send(
            retry, (ReceivedJob) retry.job(), failed.envelope, failed.retry(true), delay, () -> {});
      }
    } else if (effect instanceof Effect.Defer defer) {
      ReceivedJob job = (ReceivedJob) defer.job();
      Envelope envelope = processor.headers(job.received.message());
      Message copy = RetryHeaders.again(envelope, null, List.of());
      send(defer, job, envelope, copy, Duration.ofNanos(defer.delay()), () -> {});
    } else if (effect instanceof Effect.Park park) {
      ReceivedJob job = (ReceivedJob) park.job();
      FailedAttempt failed = park.failure() instanceof FailedAttempt known ? known : killer(job);
      Message copy = failed.deadLetter();
      send(park, job, failed.envelope, copy, Duration.ZERO, () -> {
        if (park.failure() == null) {
          processor.counters.failed.increment();
        }
        processor.log(Level.ERROR, failed, "it becomes a dead letter");
        processor.note(Kind.DEAD_LETTERED, failed.envelope);
      });
    }
  }

  private FailedAttempt killer(ReceivedJob job) {
    Message message = job.received.message();
    Failure failure = Failure.hopeless(
        Failure.DELIVERY_LIMIT,
        "it was delivered " + job.received.deliveries()
            + " times without being settled; it may be killing the process, or connections keep dropping");
    return FailedAttempt.of(
        message, processor.headers(message), failure, List.of(), delay -> delay);
  }

  private void send(
      Effect.OnBroker effect,
      ReceivedJob job,
      Envelope of,
      Message copy,
      Duration delay,
      Runnable onStored) {
    boolean dead = effect instanceof Effect.Park;
    SendBuffer buffer =
        publishing.buffer(to.link, dead ? to.group.deadLetters() : to.group.queue());
    job.copying.incrementAndGet();
    Pending pending = buffer.sendCopy(
        copy,
        of,
        delay,
        dead ? NEVER : Deadline.in(PATIENCE.plusSeconds(copy.body().size() >> 20)));
    unconfirmed.put(pending, buffer);
    var unused = pending.outcome.whenCompleteAsync(
        (receipt, error) -> driver.guarded(() -> {
          boolean wanted = unconfirmed.remove(pending) != null;
          if (error == null) {
            job.copying.decrementAndGet();
            onStored.run();
          } else if (wanted && nextError.passed()) {
            nextError = Deadline.in(PATIENCE);
            String fate = dead
                ? " cannot store a dead letter, and keeps trying. "
                : " cannot store a retry, and makes it in place. ";
            processor.log(Level.ERROR, of, null, fate + error.getMessage());
          }
          String refusal = error == null ? null : String.valueOf(error.getMessage());
          driver.fire(machine -> machine.stored(effect, job, refusal));
        }),
        serial);
  }

  /** Gives up on the copies whose originals go back to the broker. */
  void abandon() {
    unconfirmed.forEach((pending, buffer) -> buffer.abandon(pending));
    unconfirmed.clear();
  }
}
