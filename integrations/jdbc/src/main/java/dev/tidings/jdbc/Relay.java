package dev.tidings.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.tidings.Health;
import dev.tidings.integration.BusAccess;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one service's rows to the broker, a batch to a transaction.
 *
 * <p>Every instance runs one. They take turns through a lock that ends with the transaction, so
 * whichever has just committed can send at once, and a crash leaves nothing to expire.
 */
final class Relay {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
  private static final long POLL = MILLISECONDS.toNanos(1000);
  private static final long NEXT_TURN = MILLISECONDS.toNanos(25);
  private static final long LAST_ROUNDS = MILLISECONDS.toNanos(5000);

  /** So many failures in one batch point to the channel rather than to its rows. */
  private static final int MANY_FAILURES = 100;

  final OutboxTable table;
  final Runnable waker = this::wake;

  private final DataSource dataSource;
  private final BusAccess bus;
  private final Thread thread = new Thread(this::run, "tidings-outbox");
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile boolean stopping;
  private volatile Health.Part health = part(Health.State.UP, "relaying");

  // The rest belongs to the thread.
  private final List<Dispatch> open = new ArrayList<>();
  private final Map<String, Long> restingSince = new HashMap<>();
  private final Turn turn;

  /** The rows that are confirmed, and that another transaction's lock keeps from being deleted. */
  private final SortedSet<Long> locked = new TreeSet<>();

  private long lastInspection = System.nanoTime() - POLL;
  private boolean workLeft;
  private long pause;

  Relay(DataSource dataSource, BusAccess bus) {
    this.dataSource = dataSource;
    this.bus = bus;
    this.turn = new Turn(bus.service());
    this.table = new OutboxTable(bus.service());
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void wake() {
    wakeUps.release();
  }

  Health.Part health() {
    return health;
  }

  /** Spends a few seconds on what has been committed. The rest stays for the next relay. */
  void stop() {
    stopping = true;
    wake();
    try {
      NANOSECONDS.timedJoin(thread, LAST_ROUNDS);
      thread.interrupt();
      NANOSECONDS.timedJoin(thread, POLL);
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      attempt(this::warnOfAbandonedRows);
      while (true) {
        wakeUps.drainPermits();
        boolean last = stopping;
        workLeft = false;
        pause = 0;
        attempt(this::round);
        if (last && !workLeft) {
          return;
        }
        NANOSECONDS.sleep(pause);
        if (Thread.interrupted()) {
          return;
        } else if (!workLeft) {
          var unused = wakeUps.tryAcquire(POLL, NANOSECONDS);
        }
      }
    } catch (InterruptedException e) {
      // Stopped. A row whose answer was not noted is sent again.
    }
  }

  private void attempt(Transactions.Work<InterruptedException> work) throws InterruptedException {
    try {
      Connections.transact(dataSource, work);
    } catch (SQLException | RuntimeException | OutOfMemoryError e) {
      Health.Part down = part(Health.State.DOWN, "the relay cannot use its database: " + e);
      if (health.state() != Health.State.DOWN) {
        LOG.warn("The outbox's relay cannot use its database, and keeps trying", e);
      }
      health = down;
      workLeft = false;
      pause = POLL;
    }
  }

  private void round(Connection connection) throws SQLException, InterruptedException {
    table.begin(connection);
    deleteConfirmed(connection);
    // One that has stayed for a round is not just another relay's, which is deleting it too.
    Optional<String> stuck = locked.stream()
        .findFirst()
        .map(first -> locked.size()
            + " row(s) of tidings_outbox have been sent, but another transaction's lock keeps them from being deleted. The first has seq "
            + first);
    record(connection);
    if (turn.take(connection)) {
      sendBatch(connection);
    } else {
      workLeft = true;
      pause = NEXT_TURN;
    }
    if (System.nanoTime() - lastInspection >= POLL) {
      lastInspection = System.nanoTime();
      health = table
          .failures(connection)
          .map(failures -> part(Health.State.DOWN, failures))
          .or(() ->
              turn.obstacle().or(() -> stuck).map(obstacle -> part(Health.State.STALLED, obstacle)))
          .orElse(part(Health.State.UP, "relaying"));
    }
  }

  private void sendBatch(Connection connection) throws SQLException, InterruptedException {
    Set<String> stalled = stalledChannels();
    long began = System.nanoTime();
    List<Row> rows = table.due(connection, stalled, locked);
    workLeft = OutboxTable.isFull(rows);
    if (!workLeft && (!stalled.isEmpty() || health.state() != Health.State.UP)) {
      // The query passed over every row that is held up, and each commit would start it again.
      pause = Math.min(POLL, 3 * (System.nanoTime() - began));
    }
    if (!rows.isEmpty()) {
      Dispatch dispatch = new Dispatch(bus, this::wake);
      open.add(dispatch);
      workLeft |= dispatch.send(rows);
      record(connection);
    }
  }

  /**
   * Gives the channels whose broker owes answers or fails everything, which get no more for now.
   */
  private Set<String> stalledChannels() {
    restingSince.values().removeIf(since -> System.nanoTime() - since >= POLL);
    Set<String> channels = new HashSet<>(restingSince.keySet());
    open.forEach(dispatch -> dispatch.unanswered().forEach(row -> channels.add(row.channel)));
    return channels;
  }

  /** Writes down what has become of the rows that were sent. */
  private void record(Connection connection) throws SQLException {
    for (Dispatch dispatch : open) {
      Dispatch.News news = dispatch.news();
      if (!news.confirmed().isEmpty()) {
        news.confirmed().forEach(row -> locked.add(row.seq));
        deleteConfirmed(connection);
      }
      table.reserve(connection, dispatch.unanswered());
      if (!news.failed().isEmpty()) {
        table.fail(connection, news.failed());
        noteFailures(news.failed());
      }
    }
    open.removeIf(dispatch -> dispatch.unanswered().isEmpty());
  }

  private void deleteConfirmed(Connection connection) throws SQLException {
    locked.retainAll(Set.copyOf(table.delete(connection, locked)));
  }

  private void noteFailures(Map<Row, String> failed) {
    LOG.warn(
        "{} message(s) stay in the outbox, and will be tried again. The first: {}",
        failed.size(),
        failed.values().iterator().next());
    failed.keySet().stream()
        .collect(groupingBy(row -> row.channel, counting()))
        .forEach((channel, count) -> {
          if (count >= MANY_FAILURES) {
            restingSince.put(channel, System.nanoTime());
          }
        });
  }

  private void warnOfAbandonedRows(Connection connection) throws SQLException {
    for (String service : table.abandoned(connection)) {
      LOG.warn(
          "tidings_outbox has rows of the service '{}' that are over an hour old. If that is this"
              + " service's former name, set their service to '{}' to have them sent.",
          service,
          bus.service());
    }
  }

  private static Health.Part part(Health.State state, String detail) {
    return new Health.Part("outbox", state, detail);
  }
}
