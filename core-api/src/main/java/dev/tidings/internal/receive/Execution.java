package dev.tidings.internal.receive;

import dev.tidings.Extension.Outcome.Kind;
import dev.tidings.internal.handler.Failure;
import dev.tidings.internal.handler.Handler;
import dev.tidings.internal.handler.Plan;
import dev.tidings.internal.receive.Processor.Prepared;
import dev.tidings.internal.receive.machine.ReceiveMachine;
import dev.tidings.internal.receive.machine.Task;
import dev.tidings.internal.settings.Durations;
import dev.tidings.spi.Message;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Carries out one task on a worker. It ends once: when its handlers have, or when it times out. */
final class Execution {
  private static final CompletableFuture<@Nullable Failure> SUCCESS =
      CompletableFuture.completedFuture(null);

  private final Task task;
  private final ReceivedJob job;
  private final Processor processor;
  private final SubscriberDriver driver;

  /** The result of each handler that has returned. */
  private final List<CompletableFuture<@Nullable Failure>> results = new ArrayList<>(1);

  private @Nullable Prepared prepared;
  private @Nullable Thread thread;
  private boolean interrupted;
  private boolean ended;

  Execution(Task task, SubscriberDriver driver) {
    this.task = task;
    this.job = (ReceivedJob) task.job();
    this.processor = job.owner.processor;
    this.driver = driver;
  }

  /** Runs it on this thread, and returns the events that follow from it. */
  Consumer<ReceiveMachine> run() {
    synchronized (this) {
      thread = Thread.currentThread();
    }
    try {
      Prepared read = job.prepared == null ? null : job.prepared.get();
      job.prepared = null;
      read = read != null ? read : processor.prepare(job, message());
      if (task.reading()) {
        job.prepared = new WeakReference<>(read);
      } else {
        callHandlers(read);
      }
      Consumer<ReceiveMachine> result =
          !end() ? machine -> {} : task.reading() ? key(read.plan()) : result(read, results);
      return machine -> {
        machine.returned(task);
        result.accept(machine);
      };
    } finally {
      synchronized (this) {
        thread = null;
        prepared = null;
      }
      Thread.interrupted();
    }
  }

  private Message message() {
    return task.retry() instanceof FailedAttempt failed
        ? failed.retry(task.spent())
        : job.received.message();
  }

  private Consumer<ReceiveMachine> key(Plan plan) {
    boolean outOfMemory =
        plan.failures().stream().anyMatch(f -> f.find(OutOfMemoryError.class).isPresent());
    if (outOfMemory) {
      job.prepared = null;
    }
    return machine -> machine.read(task, outOfMemory ? null : plan.key());
  }

  private void callHandlers(Prepared read) {
    if (read.plan().skipped()) {
      processor.note(Kind.SKIPPED, read.envelope());
    }
    for (Plan.Call call : read.plan().calls()) {
      synchronized (this) {
        prepared = read;
        if (ended || interrupted) {
          return;
        }
        // A handler that leaves its thread interrupted must not fail the next one.
        Thread.interrupted();
      }
      CompletableFuture<?> outcome = processor.call(job, read.envelope(), call);
      synchronized (this) {
        results.add(
            outcome == null
                ? SUCCESS
                : outcome.handle(
                    (none, error) -> error == null ? null : Failure.thrown(call.handler(), error)));
      }
    }
  }

  private synchronized boolean end() {
    boolean first = !ended;
    ended = true;
    return first;
  }

  /**
   * Returns the event that ends the attempt, or arranges it for when the publishes are confirmed.
   */
  private Consumer<ReceiveMachine> result(
      Prepared read, List<CompletableFuture<@Nullable Failure>> known) {
    for (CompletableFuture<?> result : known) {
      if (!result.isDone()) {
        var unused = result.thenRun(() -> driver.guarded(() -> driver.fire(result(read, known))));
        return machine -> {};
      }
    }
    List<String> succeeded = new ArrayList<>(1);
    List<Failure> failures = new ArrayList<>(read.plan().failures());
    List<Plan.Call> calls = read.plan().calls();
    for (int i = 0; i < calls.size(); i++) {
      Handler handler = calls.get(i).handler();
      Failure failure = i < known.size()
          ? known.get(i).join()
          : new Failure(List.of(handler), FailedAttempt.UNTRIED, "", null, List.of());
      if (failure == null) {
        processor.counters.handled.increment();
        succeeded.add(handler.name());
      } else {
        failures.add(failure);
      }
    }
    List<FailedAttempt> failed = failures.isEmpty()
        ? List.of()
        : failures.stream()
            .map(failure -> processor.judge(message(), read, failure))
            .toList();
    return machine -> machine.finished(task, succeeded, failed);
  }

  /** Interrupts the handler that runs, and starts no other. */
  synchronized void interrupt() {
    interrupted = true;
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Fails the attempt, whether or not its thread ever returns. */
  void timeOut(Duration limit) {
    TimeoutException error;
    Prepared read;
    List<CompletableFuture<@Nullable Failure>> known;
    synchronized (this) {
      if (!end()) {
        return;
      }
      error = whereItIs("it ran for longer than handler.timeout, " + Durations.format(limit));
      read = prepared;
      known = new ArrayList<>(results);
      interrupt();
    }
    if (task.reading()) {
      driver.fire(machine -> machine.read(task, ""));
      return;
    }
    if (read == null) {
      Failure failure = Failure.timedOut(error, processor.subscriber.delays());
      read = new Prepared(processor.headers(job, message()), Plan.failed(failure));
    } else if (known.size() < read.plan().calls().size()) {
      Handler handler = read.plan().calls().get(known.size()).handler();
      known.add(CompletableFuture.completedFuture(Failure.thrown(handler, error)));
    }
    driver.fire(result(read, known));
  }

  void warn() {
    var message = processor.headers(job, job.received.message());
    processor.log(
        Level.WARN,
        message,
        whereItIs("this is where it is now"),
        " has been handling message " + message.id() + " for over a minute");
  }

  private synchronized TimeoutException whereItIs(String text) {
    TimeoutException error = new TimeoutException(text);
    error.setStackTrace(thread == null ? new StackTraceElement[0] : thread.getStackTrace());
    return error;
  }
}
