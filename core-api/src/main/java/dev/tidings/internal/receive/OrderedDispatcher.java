package dev.tidings.internal.receive;

import static java.util.Objects.requireNonNull;

import dev.tidings.internal.handler.SubscriberDefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the jobs of one key one after another, and different keys in parallel. A failed job is
 * retried in place: it keeps its key's turn while it waits, but no worker.
 */
final class OrderedDispatcher extends Dispatcher {
  private record Turn(
      Job job, Pipeline pipeline, Pipeline.Prepared first, Deque<Pipeline.Retry> retries) {
    String key() {
      return first.plan().key();
    }
  }

  /** The turns that wait, for each key that has one running. */
  private final Map<String, Deque<Turn>> lines = new HashMap<>();

  /** While a job that must run alone is out, all that came after it. */
  private @Nullable Deque<Turn> behind;

  OrderedDispatcher(SubscriberDefinition subscriber) {
    super(subscriber);
  }

  @Override
  void dispatch(Job job, Pipeline pipeline) {
    // The key is in the payload, so the reading cannot wait for a worker.
    Turn turn =
        new Turn(job, pipeline, pipeline.prepare(job, job.received.message()), new ArrayDeque<>());
    admit(turn);
  }

  private synchronized void admit(Turn turn) {
    if (behind != null) {
      behind.add(turn);
      return;
    }
    if (turn.job().alone) {
      behind = new ArrayDeque<>();
    }
    Deque<Turn> line = lines.putIfAbsent(turn.key(), new ArrayDeque<>(2));
    if (line != null) {
      line.add(turn);
    } else {
      attempt(turn, turn::first);
    }
  }

  private void attempt(Turn turn, Supplier<Pipeline.Prepared> message) {
    Job job = turn.job();
    submit(job, () -> {
      if (!job.tap.begin(job)) {
        pass(turn);
        return;
      }
      var unused = turn.pipeline().run(job, message.get()).whenComplete((retries, tapClosed) -> {
        if (tapClosed != null) {
          turn.pipeline().abandon(job, tapClosed);
          pass(turn);
        } else {
          turn.retries().addAll(retries);
          proceed(turn);
        }
      });
    });
  }

  private void proceed(Turn turn) {
    Job job = turn.job();
    Pipeline.Retry retry = turn.retries().poll();
    if (retry == null) {
      job.tap.settle(job);
      pass(turn);
      return;
    }
    CompletableFuture<Boolean> nap = new CompletableFuture<>();
    job.nap = nap;
    job.tap.suspend(job);
    var unused = nap.completeOnTimeout(true, retry.delay().toNanos(), TimeUnit.NANOSECONDS)
        .thenRun(() -> attempt(turn, () -> turn.pipeline().prepare(job, retry.copy())));
  }

  /** Gives the key's turn to the next in line. */
  private synchronized void pass(Turn finished) {
    Turn next = requireNonNull(lines.get(finished.key())).poll();
    if (next == null) {
      lines.remove(finished.key());
    } else {
      attempt(next, next::first);
    }
    Deque<Turn> held = behind;
    if (held != null && lines.isEmpty()) {
      behind = null;
      held.forEach(this::admit);
    }
  }

  @Override
  synchronized void purge() {
    // Those already with the workers hold their key's turn, and must run to pass it on.
    lines.values().forEach(line -> line.removeIf(turn -> turn.job().tap.isReleased(turn.job())));
    if (behind != null) {
      behind.removeIf(turn -> turn.job().tap.isReleased(turn.job()));
    }
  }
}
