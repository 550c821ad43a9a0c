package dev.tidings.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The right to be a service's one relay, as an advisory lock that ends with the transaction.
 *
 * <p>It only saves repeats: order does not depend on it. So once a transaction has kept it for far
 * longer than a batch takes, the relays take turns by the next lock instead.
 */
final class Turn {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(5);
  private static final int LOCKS = 8;

  private static final String TAKE =
      "SELECT pg_try_advisory_xact_lock('tidings_outbox'::regclass::oid::int, ?)";

  private static final String HOLDER = """
      SELECT pid, virtualtransaction FROM pg_locks
      WHERE locktype = 'advisory' AND granted AND objsubid = 2
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND classid = 'tidings_outbox'::regclass::oid AND objid = ?::int::oid
      """;

  /**
   * A lock that this relay has failed to get since some time, with who held it a second into that.
   */
  private record Wait(long since, int process, String transaction) {}

  private final int first;
  private final Map<Integer, Wait> waits = new HashMap<>();
  private @Nullable String obstacle;

  Turn(String service) {
    this.first = (int) Digest.of(service).getMostSignificantBits();
  }

  /** Tries to take it until the transaction ends. */
  boolean take(Connection connection) throws SQLException {
    obstacle = null;
    for (int i = 0; i < LOCKS; i++) {
      int lock = first + i;
      try (PreparedStatement query = Connections.prepare(connection, TAKE, lock);
          ResultSet result = query.executeQuery()) {
        if (result.next() && result.getBoolean(1)) {
          waits.remove(lock);
          return true;
        }
      }
      if (!isStuck(connection, lock)) {
        return false;
      }
    }
    return true;
  }

  private boolean isStuck(Connection connection, int lock) throws SQLException {
    long now = System.nanoTime();
    Wait wait = waits.computeIfAbsent(lock, unused -> new Wait(now, 0, ""));
    // Reading pg_locks holds up the whole server for a moment, so a short wait does without.
    if (now - wait.since() < PATIENCE / 5) {
      return false;
    }
    try (PreparedStatement query = Connections.prepare(connection, HOLDER, lock);
        ResultSet holder = query.executeQuery()) {
      if (!holder.next()) {
        return false;
      }
      if (holder.getInt(1) != wait.process() || !holder.getString(2).equals(wait.transaction())) {
        waits.put(lock, new Wait(now, holder.getInt(1), holder.getString(2)));
        return false;
      }
    }
    if (now - wait.since() < PATIENCE) {
      return false;
    }
    obstacle = "the PostgreSQL process " + wait.process()
        + " keeps the relay's lock and does not finish; rows are sent without it";
    return true;
  }

  /** Says who was passed over at the last try. */
  Optional<String> obstacle() {
    return Optional.ofNullable(obstacle);
  }
}
