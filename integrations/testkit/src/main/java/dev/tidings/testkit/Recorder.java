package dev.tidings.testkit;

import static java.util.Objects.requireNonNull;

import dev.tidings.Extension;
import dev.tidings.Metadata;
import dev.tidings.Receipt;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Notes what a bus does, and takes the wait out of its retries. */
final class Recorder implements Extension {
  /** A group on a channel. */
  record Site(String group, String channel) {}

  private final ThreadLocal<Boolean> byTest = new ThreadLocal<>();
  private final Collection<Outbound> published = new ConcurrentLinkedQueue<>();
  private final Collection<HandlerCall> running = new ConcurrentLinkedQueue<>();
  private final Set<Site> parked = new CopyOnWriteArraySet<>();
  private volatile boolean discarding;
  private volatile @Nullable Bus bus;

  @Override
  public void start(Bus started) {
    bus = started;
  }

  @Override
  public void sending(Outbound message, CompletionStage<Receipt> outcome) {
    if (byTest.get() == null) {
      published.add(message);
    }
    var unused = outcome.whenComplete((receipt, error) -> {
      if (error != null) {
        published.remove(message);
      }
    });
  }

  @Override
  public void handle(HandlerCall call, Invocation handler) throws Throwable {
    if (discarding) {
      return;
    }
    running.add(call);
    try {
      handler.proceed();
    } finally {
      running.remove(call);
    }
  }

  @Override
  public void noted(Fate fate, @Nullable String group, String channel, Metadata message) {
    if (fate == Fate.DEAD_LETTERED) {
      parked.add(new Site(requireNonNull(group), channel));
    }
  }

  @Override
  public Duration retryDelay(Duration planned) {
    return Duration.ZERO;
  }

  @Override
  public boolean isIdle() {
    return requireNonNull(bus).isIdle();
  }

  /** Runs a publish of the test's own, which is left out of the record. */
  Receipt unrecorded(Supplier<Receipt> publish) {
    byTest.set(true);
    try {
      return publish.get();
    } finally {
      byTest.remove();
    }
  }

  Receipt send(Outbound message) {
    return unrecorded(() -> requireNonNull(bus).send(message).join());
  }

  List<Outbound> published() {
    return List.copyOf(published);
  }

  List<HandlerCall> running() {
    return List.copyOf(running);
  }

  List<Site> parked() {
    return List.copyOf(parked);
  }

  /** Has messages settled unhandled until {@link #clear}, which ends any loop. */
  void discard() {
    discarding = true;
  }

  void clear() {
    discarding = false;
    published.clear();
    parked.clear();
  }
}
