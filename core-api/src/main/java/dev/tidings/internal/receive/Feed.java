package dev.tidings.internal.receive;

import dev.tidings.Health;
import dev.tidings.internal.handler.Team;
import dev.tidings.internal.link.Backoff;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Group;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one team receiving from one channel on one broker, by opening a new {@link Tap} whenever
 * one is wanted and there is none: at the start, after a pause, after a loss, and when the window
 * should change.
 *
 * <p>A new tap waits until the old ones have closed, which keeps messages in order. Only a
 * concurrent group that widens its window overlaps them, so that one slow handler does not idle the
 * rest.
 */
final class Feed implements Tap.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

  private final Team team;
  private final Group group;
  private final Link link;
  private final Threads threads;
  private final Window window;
  private final Pipeline pipeline;
  private final Dispatcher dispatcher;
  private final Runnable onGap;
  private final Runnable watcher = this::linkChanged;
  private final Backoff backoff = new Backoff();
  private final Set<Tap> taps = new HashSet<>();

  private @Nullable Tap current;
  private @Nullable BrokerException trouble;
  private boolean wanted;
  private boolean opening;
  private boolean overlap;
  private boolean started;

  Feed(
      Team team,
      Group group,
      Link link,
      Threads threads,
      Pipeline pipeline,
      Dispatcher dispatcher,
      Runnable onGap) {
    this.team = team;
    this.group = group;
    this.link = link;
    this.threads = threads;
    this.window = new Window(team);
    this.pipeline = pipeline;
    this.dispatcher = dispatcher;
    this.onGap = onGap;
  }

  /** Declares the group, now and on every later connection. */
  void declare(Deadline deadline) throws BrokerException {
    link.watch(watcher);
    if (!team.broadcast()) {
      link.keepDeclared(group);
      link.call(deadline, connection -> {
        connection.declare(group);
        return group;
      });
    }
  }

  synchronized void resume() {
    wanted = true;
    nudge();
  }

  /** Waits until it is receiving. */
  synchronized void awaitStart(Deadline deadline) throws BrokerException {
    deadline.await(this, () -> started || !wanted || (trouble != null && trouble.isRefusal()));
    if (!started && wanted) {
      if (trouble != null && trouble.isRefusal()) {
        throw trouble;
      }
      throw trouble != null ? link.unavailable(trouble) : link.unavailable();
    }
  }

  /** Starts no further handler, and gives back what waits. Does not block. */
  void pause() {
    List<Tap> open;
    synchronized (this) {
      wanted = false;
      current = null;
      overlap = false;
      open = List.copyOf(taps);
      notifyAll();
    }
    open.forEach(tap -> tap.retire(true));
  }

  /** Waits for a paused feed's handlers and acknowledgements, then ends whatever is left. */
  void close(Deadline deadline) {
    link.unwatch(watcher);
    link.stopDeclaring(group);
    List<Tap> stuck;
    synchronized (this) {
      deadline.await(this, taps::isEmpty);
      stuck = List.copyOf(taps);
    }
    if (!stuck.isEmpty()) {
      LOG.warn(
          "Closing {} before it has drained; what is unfinished will be delivered again", this);
      stuck.forEach(tap -> tap.kill(null));
    }
  }

  private void linkChanged() {
    List<Tap> stale;
    synchronized (this) {
      stale =
          taps.stream().filter(tap -> !tap.connection.equals(link.connection())).toList();
      nudge();
    }
    stale.forEach(tap -> tap.kill(BrokerException.unreachable("the connection was lost", null)));
  }

  private synchronized void nudge() {
    Connection connection = link.connection();
    if (wanted
        && !opening
        && current == null
        && connection != null
        && (overlap || taps.isEmpty())) {
      Tap tap = new Tap(this, connection, window, threads);
      boolean declare = trouble != null;
      current = tap;
      taps.add(tap);
      opening = true;
      overlap = false;
      threads.execute(() -> open(tap, declare));
    }
  }

  private void open(Tap tap, boolean declare) {
    boolean gap = false;
    try {
      synchronized (this) {
        gap = started && team.broadcast();
      }
      if (gap) {
        pipeline.noteGap();
      }
      if (declare && !team.broadcast()) {
        tap.connection.declare(group);
      }
      tap.attach(
          team.broadcast()
              ? tap.connection.listen(group.channel(), group.patterns(), tap.size(), tap)
              : tap.connection.receive(group, tap.size(), tap));
    } catch (BrokerException e) {
      tap.kill(e);
    } catch (RuntimeException e) {
      tap.kill(BrokerException.unreachable(e.toString(), e));
    }
    synchronized (this) {
      opening = false;
      started |= tap.opened();
      if (!tap.isClosed()) {
        if (trouble != null) {
          LOG.info("Receiving again for {}", this);
        }
        trouble = null;
      }
      notifyAll();
      if (trouble == null) {
        nudge();
      } else {
        threads.after(backoff.next(), this::nudge);
      }
    }
    if (gap && tap.opened()) {
      LOG.warn("Messages may have been missed by {}", this);
      onGap.run();
    }
  }

  @Override
  public void dispatch(Job job) {
    if (window.exhausted(job.received)) {
      // Needs no worker, since they may all be stuck in this very message.
      pipeline.parkUnread(job);
    } else {
      dispatcher.dispatch(job, pipeline);
    }
  }

  @Override
  public void replace(Tap tap, boolean shrink) {
    synchronized (this) {
      if (tap.equals(current)) {
        current = null;
        overlap = !shrink && !team.ordered() && team.concurrency() > 1;
      }
    }
    tap.retire(shrink);
    nudge();
  }

  @Override
  public void released() {
    dispatcher.purge();
  }

  @Override
  public synchronized void closed(Tap tap, @Nullable BrokerException cause) {
    taps.remove(tap);
    notifyAll();
    if (tap.equals(current)) {
      current = null;
    }
    if (cause == null) {
      backoff.reset();
      nudge();
      return;
    }
    boolean news = trouble == null || !trouble.getMessage().equals(cause.getMessage());
    if (wanted && news && tap.connection.equals(link.connection())) {
      LOG.error(
          "The broker ended the subscription of {}, and it will be opened again: {}",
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
    if (link.connection() == null || trouble != null || !started) {
      return new Health.Part(
          toString(), Health.State.DOWN, trouble != null ? trouble.getMessage() : "not connected");
    }
    return new Health.Part(toString(), Health.State.UP, "receiving from broker " + link);
  }

  @Override
  public String toString() {
    return (team.broadcast() ? "broadcast " : "group ") + team.name() + " on "
        + group.channel().name();
  }
}
