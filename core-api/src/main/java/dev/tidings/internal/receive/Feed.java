package dev.tidings.internal.receive;

import dev.tidings.Health;
import dev.tidings.internal.link.Backoff;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one subscriber receiving from one channel on one broker, by opening a new {@link Tap}
 * whenever one is wanted and there is none: at the start, after a pause, after a loss, and when the
 * window should change.
 *
 * <p>A new tap waits until the old ones have closed, which keeps messages in order. Only a
 * concurrent, unordered group overlaps them, so that one slow handler does not idle the rest.
 */
final class Feed implements Tap.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

  private final Source source;
  private final Link link;
  private final Threads threads;
  private final Window window;
  private final Pipeline pipeline;
  private final Consumer<Job> dispatcher;
  private final Runnable onRelease;
  private final Runnable onGap;
  private final Runnable watcher = this::linkChanged;
  private final Backoff backoff = new Backoff();
  private final Set<Tap> taps = new HashSet<>();

  private @Nullable Tap current;
  private @Nullable BrokerException trouble;
  private boolean wanted;
  private boolean held;
  private boolean opening;
  private boolean overlap;
  private boolean started;

  Feed(
      Source source,
      Threads threads,
      Pipeline pipeline,
      Consumer<Job> dispatcher,
      Runnable onRelease,
      Runnable onGap) {
    this.source = source;
    this.link = source.link;
    this.threads = threads;
    this.window = Window.of(source.subscriber, link.requeuesBehind());
    this.pipeline = pipeline;
    this.dispatcher = dispatcher;
    this.onRelease = onRelease;
    this.onGap = onGap;
  }

  /** Declares what it reads, now and on every later connection. */
  void declare(Deadline deadline) throws BrokerException {
    link.watch(watcher);
    source.keepDeclared(deadline);
  }

  synchronized void resume() {
    wanted = true;
    nudge();
  }

  /** Waits until it is receiving, or is held back on purpose. */
  synchronized void awaitStart(Deadline deadline) throws BrokerException {
    deadline.await(
        this, () -> started || held || !wanted || (trouble != null && trouble.isRefusal()));
    if (!started && !held && wanted) {
      if (trouble != null && trouble.isRefusal()) {
        throw trouble;
      }
      throw trouble != null ? link.unavailable(trouble) : link.unavailable();
    }
  }

  /** Waits until a broadcast is receiving, unless something is in the way. */
  synchronized void awaitListening(Deadline deadline) {
    deadline.await(
        this,
        () -> !source.subscriber.broadcast()
            || !wanted
            || trouble != null
            || link.connection() == null
            || (current != null && !opening));
  }

  /** Starts no further handler, and gives back what waits. Does not block. */
  void pause() {
    shut(() -> wanted = false);
  }

  /** Like pausing and resuming, for a {@link Handover} rather than the user. */
  void hold(boolean hold) {
    if (hold) {
      shut(() -> held = true);
      return;
    }
    synchronized (this) {
      held = false;
      nudge();
    }
  }

  private void shut(Runnable reason) {
    List<Tap> open;
    synchronized (this) {
      reason.run();
      if (current != null) {
        window.gaveBack();
      }
      current = null;
      overlap = mayOverlap();
      open = List.copyOf(taps);
      notifyAll();
    }
    open.forEach(tap -> tap.retire(true));
  }

  private boolean mayOverlap() {
    return !source.subscriber.ordered() && source.subscriber.concurrency() > 1;
  }

  boolean isIdleFor(Duration time) {
    return openTaps().stream().allMatch(tap -> tap.isIdleFor(time));
  }

  private synchronized List<Tap> openTaps() {
    return List.copyOf(taps);
  }

  /** Waits for a paused feed's handlers and acknowledgements, then ends whatever is left. */
  void close(Deadline deadline) {
    link.unwatch(watcher);
    link.stopDeclaring(source);
    synchronized (this) {
      if (deadline.await(this, taps::isEmpty)) {
        return;
      }
    }
    LOG.warn("Closing {} before it has drained; what is unfinished will be delivered again", this);
    openTaps().forEach(tap -> tap.kill(null));
  }

  private void linkChanged() {
    for (Tap tap : openTaps()) {
      if (!tap.connection.equals(link.connection())) {
        tap.kill(BrokerException.unreachable("the connection was lost", null));
      }
    }
    nudge();
  }

  private synchronized void nudge() {
    Connection connection = link.connection();
    if (wanted
        && !held
        && !opening
        && current == null
        && connection != null
        && (overlap || taps.isEmpty())) {
      Tap tap = new Tap(this, connection, threads);
      boolean declare = trouble != null;
      boolean gap = started && source.subscriber.broadcast();
      current = tap;
      taps.add(tap);
      opening = true;
      overlap = false;
      threads.execute(() -> open(tap, declare, gap));
    }
  }

  private void open(Tap tap, boolean declare, boolean gap) {
    try {
      if (gap) {
        pipeline.noteGap();
      }
      if (declare) {
        source.declare(tap.connection);
      }
      if (source.isBehind(tap.connection)) {
        tap.useWindow(Window.forHistory(source.subscriber));
        tap.attach(source.openHistory(tap, pipeline, threads, () -> {
          tap.retire(false);
          replace(tap, false);
        }));
      } else {
        tap.useWindow(window);
        tap.attach(source.open(tap));
      }
    } catch (BrokerException e) {
      tap.kill(e);
    } catch (RuntimeException e) {
      tap.kill(BrokerException.unreachable(e.toString(), e));
    }
    opened(tap);
    if (gap && tap.opened()) {
      LOG.warn("Messages may have been missed by {}", this);
      onGap.run();
    }
  }

  private synchronized void opened(Tap tap) {
    opening = false;
    started |= tap.opened();
    if (!tap.isClosed() && trouble != null) {
      LOG.info("Receiving again for {}", this);
      trouble = null;
    }
    notifyAll();
    if (trouble == null) {
      nudge();
    } else {
      threads.after(backoff.next(), this::nudge);
    }
  }

  @Override
  public void dispatch(Job job) {
    if (window.exhausted(job)) {
      // Needs no worker, since they may all be stuck in this very message.
      pipeline.parkUnread(job);
    } else {
      dispatcher.accept(job);
    }
  }

  @Override
  public void replace(Tap tap, boolean exclusive) {
    synchronized (this) {
      if (tap.equals(current)) {
        current = null;
        overlap = !exclusive && mayOverlap();
      }
    }

    nudge();
  }

  @Override
  public void released() {
    onRelease.run();
  }

  @Override
  public synchronized void closed(Tap tap, @Nullable BrokerException cause) {
    taps.remove(tap);
    notifyAll();
    if (tap.equals(current)) {
      current = null;
    }
    if (cause == null) {
      nudge();
      return;
    }
    boolean news = trouble == null || !trouble.getMessage().equals(cause.getMessage());
    if (wanted && news && tap.connection.equals(link.connection())) {
      LOG.error(
          "The subscription of {} was ended, and will be opened again: {}",
          this,
          cause.getMessage());
    }
    if (current == null) {
      if (trouble == null) {
        backoff.reset();
      }
      trouble = cause;
      window.lost();
    }
    threads.after(backoff.next(), this::nudge);
  }

  synchronized Health.Part health() {
    if (!wanted) {
      return new Health.Part(toString(), Health.State.PAUSED, "paused");
    }
    if (link.connection() == null || (!held && (trouble != null || !started))) {
      return new Health.Part(
          toString(), Health.State.DOWN, trouble != null ? trouble.getMessage() : "not connected");
    }
    return new Health.Part(
        toString(),
        Health.State.UP,
        (held ? "waiting for its turn on broker " : "receiving from broker ") + link);
  }

  @Override
  public String toString() {
    return source.toString();
  }
}
