package dev.tidings.internal.publish;

import dev.tidings.internal.link.Backoff;
import dev.tidings.internal.link.Link;
import dev.tidings.internal.link.Threads;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Sender;
import dev.tidings.spi.Target;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a {@link Lane}'s messages to the broker, on one thread at a time, and replaces its sender
 * when that breaks.
 */
final class Pump {
  private static final Logger LOG = LoggerFactory.getLogger(Pump.class);

  private final Lane lane;
  private final Link link;
  private final Target target;
  private final Link.Declaration before;
  private final Threads threads;
  private final Backoff backoff = new Backoff();

  private volatile boolean redeclare;
  private volatile @Nullable Line line;
  private volatile @Nullable BrokerException trouble;

  /** One sender's life. News of its end reaches this object, and so cannot harm a later sender. */
  private final class Line {
    final Connection connection;
    final Sender sender;
    volatile boolean broken;

    Line(Connection connection) throws BrokerException {
      this.connection = connection;
      this.sender = connection.sender(target, this::breakWith);
    }

    void breakWith(BrokerException cause) {
      trouble = cause;
      broken = true;
      lane.wake();
    }

    void fail(Throwable e) {
      breakWith(
          e instanceof BrokerException known
              ? known
              : BrokerException.unreachable(e.toString(), e));
    }

    boolean usable() {
      return !broken && connection.equals(link.connection());
    }
  }

  Pump(Lane lane, Link link, Target target, Link.Declaration before, Threads threads) {
    this.lane = lane;
    this.link = link;
    this.target = target;
    this.before = before;
    this.threads = threads;
  }

  /** Gives what last went wrong, unless a sender has been opened since. */
  @Nullable
  BrokerException trouble() {
    return trouble;
  }

  /** Whether there is something that it can do now. */
  boolean hasWork(boolean messagesWait) {
    Line current = line;
    return link.connection() != null && (messagesWait || (current != null && !current.usable()));
  }

  void start() {
    threads.execute(this::run);
  }

  private void run() {
    try {
      while (lane.awaitWork()) {
        Line current = line;
        if (current == null) {
          open();
        } else if (current.usable()) {
          write(current);
        } else {
          drop(current);
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      // Such as a passing lack of memory. Without a pump nothing would ever be sent again.
      threads.after(backoff.next(), this::run);
      LOG.error("Sending to {} failed, and will go on", target, e);
    }
  }

  private void write(Line current) {
    List<Pending> batch = lane.takeBatch();
    try {
      if (!batch.isEmpty()) {
        current.sender.send(batch);
      }
    } catch (BrokerException | RuntimeException | Error e) {
      current.fail(e);
    }
  }

  /**
   * Writes a message on the caller's thread while the pump's own sleeps, unless that might block.
   *
   * @return whether the sender was given it
   */
  boolean tryWrite(Pending pending) {
    Line current = line;
    if (current == null || !current.usable()) {
      return false;
    }
    try {
      return current.sender.trySend(pending);
    } catch (BrokerException | RuntimeException | Error e) {
      current.fail(e);
      return true;
    }
  }

  private void drop(Line old) throws InterruptedException {
    boolean connectionLives = old.connection.equals(link.connection());
    line = null;
    old.sender.close();
    lane.takeBackSent();
    redeclare = connectionLives && target instanceof Target.Everyone;
    if (connectionLives) {
      pause();
    } else {
      backoff.reset();
    }
  }

  private void open() throws InterruptedException {
    Connection connection = link.connection();
    if (connection == null) {
      return;
    }
    try {
      if (redeclare) {
        // The channel may have been deleted, and its groups' bindings with it.
        link.declareAll(connection);
        redeclare = false;
      }
      before.declare(connection);
      line = new Line(connection);
      trouble = null;
    } catch (BrokerException e) {
      trouble = e;
      if (e.isRefusal()) {
        lane.takeAll().forEach(pending -> pending.fail(e.getMessage(), e));
      } else {
        pause();
      }
    }
  }

  private void pause() throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(backoff.next().toNanos());
  }
}
