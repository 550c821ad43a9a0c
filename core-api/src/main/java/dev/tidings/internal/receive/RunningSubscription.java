package dev.tidings.internal.receive;

import dev.tidings.Subscription;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Threads;
import dev.tidings.internal.publish.PublishScope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The subscribers that one call started. */
final class RunningSubscription implements Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(RunningSubscription.class);

  final Counters counters = new Counters();
  final List<SubscriberDriver> drivers = new ArrayList<>();

  private final Duration timeout;
  private final Threads threads;
  private final Consumer<RunningSubscription> onStop;
  private final List<Runnable> gapActions = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private boolean stopped;

  RunningSubscription(Duration timeout, Threads threads, Consumer<RunningSubscription> onStop) {
    this.timeout = timeout;
    this.threads = threads;
    this.onStop = onStop;
  }

  List<ConsumerDriver> consumers() {
    return drivers.stream().flatMap(driver -> driver.consumers.stream()).toList();
  }

  CompletableFuture<Boolean> ended() {
    return ended;
  }

  @Override
  public synchronized void pause() {
    drivers.forEach(driver -> driver.fire(machine -> machine.pause(true)));
  }

  @Override
  public void resume() {
    open();
    // A broadcast misses what is published before it listens. With the broker away, it listens once
    // that is back.
    Deadline deadline = Deadline.in(timeout);
    if (!PublishScope.inHandler()) {
      consumers().forEach(consumer -> consumer.awaitListening(deadline));
    }
  }

  synchronized void open() {
    if (stopped) {
      throw new IllegalStateException("The subscription is closed");
    }
    drivers.forEach(driver -> driver.fire(machine -> machine.pause(false)));
  }

  @Override
  public void onGap(Runnable action) {
    gapActions.add(action);
  }

  void gap() {
    for (Runnable action : gapActions) {
      try {
        action.run();
      } catch (RuntimeException | Error e) {
        LOG.error("An onGap action failed", e);
      }
    }
  }

  @Override
  public Counts counts() {
    return counters.snapshot();
  }

  @Override
  public void close() {
    stop(Deadline.in(timeout));
    if (!PublishScope.inHandler()) {
      ended.join();
    }
  }

  /** Starts no further handler, and has the rest drain in the background. */
  synchronized void stop(Deadline deadline) {
    if (stopped) {
      return;
    }
    stopped = true;
    pause();
    onStop.accept(this);
    threads.execute(() -> {
      try {
        drivers.forEach(driver -> driver.close(deadline));
      } finally {
        ended.complete(true);
      }
    });
  }
}
