package dev.tidings.internal.receive;

import dev.tidings.internal.history.HistoryLog;
import dev.tidings.internal.link.Deadline;
import dev.tidings.spi.Archive;
import dev.tidings.spi.BrokerException;
import dev.tidings.spi.Connection;
import dev.tidings.spi.Cursor;
import dev.tidings.spi.Group;
import dev.tidings.spi.Received;
import dev.tidings.spi.Receiver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a new group its channel's history, as if a broker were delivering it, before the group
 * reads its own queue.
 *
 * <p>The queue has been collecting since before the history's end was fixed, so there is no gap.
 * One instance does the reading while the others wait, and a note on the broker stays until every
 * message is settled: if that instance stops, the next one starts over.
 */
final class CatchUp implements Receiver {
  private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(500);

  private final Connection connection;
  private final Group group;
  private final Pipeline pipeline;
  private final Listener listener;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private long unsettled;
  private volatile boolean stopped;

  CatchUp(Connection connection, Group group, Pipeline pipeline, Listener listener) {
    this.connection = connection;
    this.group = group;
    this.pipeline = pipeline;
    this.listener = listener;
  }

  /** Blocks until the group has caught up, and then calls back, or until it is stopped. */
  void run(Runnable caughtUp) {
    try {
      Archive archive = connection.archive(group.channel());
      while (!stopped && archive.isCatchingUp(group)) {
        Optional<Archive.Turn> turn = archive.claimCatchUp(group);
        if (turn.isPresent()) {
          take(turn.get());
        } else {
          await(LOOK_AGAIN, () -> false);
        }
      }
      if (!stopped) {
        caughtUp.run();
      }
    } catch (BrokerException e) {
      listener.onClosed(e);
    } catch (RuntimeException e) {
      listener.onClosed(BrokerException.unreachable(e.toString(), e));
    }
  }

  private void take(Archive.Turn turn) throws BrokerException {
    try (turn) {
      LOG.info("Reading the history for {}", group);
      HistoryLog log = HistoryLog.of(connection, group.channel());
      if (log.exists()) {
        deliver(log);
      }
      while (!stopped && !await(LOOK_AGAIN, () -> unsettled == 0)) {
        // The handlers are still at it.
      }
      if (stopped) {
        // The next instance must not start while handlers here still run.
        closed.join();
      } else {
        turn.finish();
        LOG.info("The history has been read for {}", group);
      }
    }
  }

  private void deliver(HistoryLog log) throws BrokerException {
    try (Cursor cursor = log.read(null)) {
      for (List<Received> page = cursor.next(500);
          !page.isEmpty() && !stopped;
          page = cursor.next(500)) {
        for (Received stored : page) {
          listener.awaitRoom();
          synchronized (this) {
            unsettled++;
          }
          listener.onMessage(
              new Received(pipeline.fromHistory(stored), stored.brokerId(), 1, stored.tag()));
        }
      }
    }
  }

  private synchronized boolean await(Duration time, BooleanSupplier condition) {
    return Deadline.in(time).await(this, () -> stopped || condition.getAsBoolean());
  }

  @Override
  public synchronized void acknowledge(List<Received> oldest, List<Received> others) {
    unsettled -= oldest.size() + others.size();
    notifyAll();
  }

  @Override
  public synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  @Override
  public void close() {
    stop();
    closed.complete(true);
  }
}
