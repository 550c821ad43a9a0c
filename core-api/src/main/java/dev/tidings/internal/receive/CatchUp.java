package dev.tidings.internal.receive;

import static java.util.Objects.requireNonNull;

import dev.tidings.internal.history.HistoryLog;
import dev.tidings.internal.link.Deadline;
import dev.tidings.internal.wire.Envelope;
import dev.tidings.internal.wire.RetryHeaders;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Group;
import dev.tidings.spi.Lease;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import dev.tidings.spi.Window;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a new group its channel's history, as if a broker were delivering it, before the group
 * reads its own queue.
 *
 * <p>The queue has been collecting since before the history's end was fixed, so there is no gap.
 * The instance that has the lease does the reading while the others wait. The lease is deleted once
 * every message is settled, so if that instance stops, the next one starts over.
 */
final class CatchUp implements Receiver {
  private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
  private static final int PAGE = 2000;
  private static final Duration LOOK_AGAIN = Duration.ofMillis(500);

  private final Connection connection;
  private final Group group;
  private final Processor processor;
  private final Listener listener;
  private Window window;
  private volatile @Nullable CatchUpProgress progress;
  private volatile boolean closed;

  CatchUp(
      Connection connection, Group group, Processor processor, Window window, Listener listener) {
    this.connection = connection;
    this.group = group;
    this.processor = processor;
    this.window = window;
    this.listener = listener;
  }

  /** Starts reading, and calls back once the group has caught up. */
  Receiver start(Executor threads, Runnable caughtUp) {
    threads.execute(() -> {
      try {
        while (!closed && connection.count(group.catchUp()).isPresent()) {
          Optional<Lease> lease = connection.lease(group.catchUp());
          if (lease.isPresent()) {
            read(lease.get());
          } else {
            await(() -> false);
          }
        }
        caughtUp.run();
      } catch (BrokerException | RuntimeException | Error e) {
        listener.onClosed(BrokerException.of(e));
      }
    });
    return this;
  }

  private void read(Lease lease) throws BrokerException {
    try (lease) {
      LOG.info("Reading the history for {}", group);
      CatchUpProgress reached = new CatchUpProgress(connection, group);
      progress = reached;
      HistoryLog log = HistoryLog.of(connection, group.channel());
      if (log.exists()) {
        deliver(log, reached);
      } else {
        reached.before(List.of());
      }
      while (!await(() -> reached.unsettled() == 0)) {
        reached.checkpoint();
      }
      if (!closed) {
        reached.finish();
        lease.delete();
        LOG.info("The history has been read for {}", group);
      }
    }
  }

  private void deliver(HistoryLog log, CatchUpProgress reached) throws BrokerException {
    try (Cursor cursor = log.read(null)) {
      List<Envelope> page;
      do {
        page = next(cursor, reached);
        reached.before(page);
        for (Envelope message : page) {
          do {
            reached.checkpoint();
          } while (!await(() -> reached.unsettled() < window.messages()));
          if (closed) {
            return;
          }
          Object tag = new Object();
          listener.onMessage(new Received(
              RetryHeaders.replayed(message, false), reached.deliver(tag, message), tag));
        }
      } while (!page.isEmpty());
    }
  }

  private List<Envelope> next(Cursor cursor, CatchUpProgress reached) throws BrokerException {
    try {
      return cursor.next(PAGE).stream()
          .map(stored -> processor.fromHistory(stored.message()).unparsed())
          .toList();
    } catch (BrokerException e) {
      throw e.isGap() ? reached.gap(e.getMessage()) : e;
    }
  }

  private synchronized boolean await(BooleanSupplier condition) {
    return Deadline.in(LOOK_AGAIN).await(this, () -> closed || condition.getAsBoolean());
  }

  @Override
  public synchronized void acknowledge(List<Received> messages) {
    messages.forEach(message -> requireNonNull(progress).settle(message.tag()));
    notifyAll();
  }

  @Override
  public synchronized boolean resize(Window next) {
    window = next;
    notifyAll();
    return true;
  }

  @Override
  public void giveBack(List<Received> keep) {
    throw new IllegalStateException("History cannot be given back");
  }

  @Override
  public boolean ping() throws BrokerException {
    return connection
        .count(group.catchUp())
        .filter(lease -> lease.consumers() > 0)
        .isPresent();
  }

  @Override
  public void close() {
    CatchUpProgress reached = progress;
    try {
      if (reached != null) {
        reached.stop();
      }
    } catch (BrokerException e) {
      LOG.debug("The next reading for {} will go by an earlier checkpoint", group, e);
    }
    synchronized (this) {
      closed = true;
      notifyAll();
    }
  }
}
