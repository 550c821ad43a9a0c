package dev.tidings.testkit;

import static java.util.Objects.requireNonNull;

import dev.tidings.Receipt;
import dev.tidings.integration.BusAccess;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.RetryControl;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Notes what a bus does, and has each failing message use up its retries at once. */
final class Recorder implements RetryControl {
  /** A group on a channel. */
  record Site(String group, String channel) {}

  private final ThreadLocal<Boolean> byTest = new ThreadLocal<>();
  private final Collection<OutgoingMessage> published = new ConcurrentLinkedQueue<>();
  private final Collection<HandlerCall> running = new ConcurrentLinkedQueue<>();
  private final Set<Site> parked = new CopyOnWriteArraySet<>();
  private volatile boolean discarding;
  private volatile @Nullable BusAccess bus;

  @Override
  public void start(Bus started) {
    bus = BusAccess.of(started);
  }

  @Override
  public void onSend(OutgoingMessage message, CompletionStage<Receipt> confirmation) {
    if (byTest.get() == null) {
      published.add(message);
    }
    var unused = confirmation.whenComplete((receipt, error) -> {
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
      handler.proceed().whenComplete((value, error) -> running.remove(call));
    } catch (Throwable e) {
      running.remove(call);
      throw e;
    }
  }

  @Override
  public void onOutcome(Outcome outcome) {
    if (outcome.kind() == Outcome.Kind.DEAD_LETTERED) {
      parked.add(new Site(requireNonNull(outcome.group()), outcome.channel()));
    }
  }

  @Override
  public Duration retryDelay(Duration planned) {
    return Duration.ZERO;
  }

  @Override
  public boolean detectsOutages() {
    return false;
  }

  boolean isIdle() {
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

  Receipt send(EncodedMessage message) {
    return unrecorded(() -> requireNonNull(bus).send(message).join());
  }

  List<OutgoingMessage> published() {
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
