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
import java.util.concurrent.CompletionStage;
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
  private @Nullable CompletableFuture<?> stage;
  private boolean interrupted;
  private boolean ended;

  Execution(Task task, SubscriberDriver driver) {
    this.task = task;
    this.job = (ReceivedJob) task.job();
    this.processor = job.owner.processor;
    this.driver = driver;
  }

  /** Runs it on this thread, as far as that goes, and returns the events that follow. */
  Consumer<ReceiveMachine> run() {
    Prepared read;
    synchronized (this) {
      if (ended) {
        return machine -> machine.returned(task);
      }
      thread = Thread.currentThread();
      read = prepared;
    }
    try {
      read = read != null ? read : read();
      return task.reading() || callHandlers(read) ? returned(read) : machine -> {};
    } finally {
      synchronized (this) {
        // Once a stage has completed, another worker may have gone on already.
        thread = Thread.currentThread().equals(thread) ? null : thread;
      }
      Thread.interrupted();
    }
  }

  private Prepared read() {
    Prepared read = job.prepared == null ? null : job.prepared.get();
    read = read != null ? read : processor.prepare(job, message());
    job.prepared = task.reading() ? new WeakReference<>(read) : null;
    if (!task.reading() && read.plan().skipped()) {
      processor.note(Kind.SKIPPED, read.envelope());
    }
    return read;
  }

  private Consumer<ReceiveMachine> returned(Prepared read) {
    Consumer<ReceiveMachine> result =
        !end() ? machine -> {} : task.reading() ? key(read.plan()) : result(read, results);
    return machine -> {
      machine.returned(task);
      result.accept(machine);
    };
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

  /**
   * Calls the handlers that are left. False if one has returned a stage, which goes on from there.
   */
  private boolean callHandlers(Prepared read) {
    List<Plan.Call> calls = read.plan().calls();
    while (results.size() < calls.size()) {
      Plan.Call call = calls.get(results.size());
      synchronized (this) {
        if (ended || interrupted) {
          return true;
        }
        prepared = read;
        // A handler that leaves its thread interrupted must not fail the next one.
        Thread.interrupted();
      }
      Processor.Called called = processor.call(job, read.envelope(), call);
      if (called.stage() != null) {
        await(read, call, called.stage(), called.outcome());
        return false;
      }
      add(call, called.outcome());
    }
    return true;
  }

  private void await(
      Prepared read, Plan.Call call, CompletionStage<?> work, @Nullable CompletableFuture<?> then) {
    CompletableFuture<Object> done = new CompletableFuture<>();
    var unused = done.whenComplete((value, error) -> driver.guarded(() -> {
      add(call, error != null ? done : then);
      if (results.size() < read.plan().calls().size() && !isEnded()) {
        driver.start(this);
      } else {
        driver.fire(returned(read));
      }
    }));
    synchronized (this) {
      stage = done;
    }
    work.whenComplete((value, error) -> {
      var unusedFirst = error == null ? done.complete(value) : done.completeExceptionally(error);
    });
  }

  private synchronized void add(Plan.Call call, @Nullable CompletableFuture<?> outcome) {
    results.add(
        outcome == null
            ? SUCCESS
            : outcome.handle(
                (none, error) -> error == null ? null : Failure.thrown(call.handler(), error)));
  }

  private synchronized boolean isEnded() {
    return ended;
  }

  private synchronized boolean end() {
    boolean first = !ended;
    ended = true;
    prepared = null;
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
    CompletableFuture<?> waitingFor;
    Prepared read;
    List<CompletableFuture<@Nullable Failure>> known;
    synchronized (this) {
      read = prepared;
      waitingFor = stage;
      if (!end()) {
        return;
      }
      error = whereItIs("it ran for longer than handler.timeout, " + Durations.format(limit));
      known = new ArrayList<>(results);
      interrupt();
    }
    if (task.reading()) {
      driver.fire(machine -> machine.read(task, ""));
      return;
    }
    if (read == null) {
      Failure failure = Failure.timedOut(error, processor.subscriber.delays());
      read = new Prepared(processor.headers(message()), Plan.failed(failure));
    } else if (known.size() < read.plan().calls().size()) {
      Handler handler = read.plan().calls().get(known.size()).handler();
      known.add(CompletableFuture.completedFuture(Failure.thrown(handler, error)));
    }
    driver.fire(result(read, known));
    // A stage holds no thread, so only a key has reason to wait for it.
    if (waitingFor != null && !processor.subscriber.ordered()) {
      waitingFor.completeExceptionally(error);
    }
  }

  void warn() {
    var message = processor.headers(job.received.message());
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
