package dev.tidings.jdbc;

import static dev.tidings.jdbc.Connections.execute;
import static dev.tidings.jdbc.Connections.prepare;

import dev.tidings.integration.EncodedMessage;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One service's rows in {@code tidings_outbox}. */
final class OutboxTable {
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_BYTES = 4 << 20;

  private static final String INSERT = """
      INSERT INTO tidings_outbox (service, channel, key_hash, envelope, body) VALUES (?, ?, ?, ?, ?)
      """;

  // The table is empty one moment and long the next, so its statistics mislead the planner into
  // reading all of it for each batch. The timeouts free the lock of a relay that has vanished,
  // and end a wait for the whole table.
  private static final String BEGIN = """
      SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
      SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
        set_config('enable_sort', 'off', true), set_config('jit', 'off', true),
        set_config('plan_cache_mode', 'force_custom_plan', true),
        set_config('idle_in_transaction_session_timeout', '60s', true),
        set_config('lock_timeout', '5s', true)
      """;

  // It always starts from the lowest seq, since a lower one may commit after a higher one was sent.
  // OFFSET 0 keeps the test for a held key to one look in the index for each row.
  private static final String DUE = """
      SELECT seq, channel, key_hash, envelope, body FROM (
        SELECT *, sum(octet_length(envelope) + octet_length(body))
          OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
        FROM (
          SELECT seq, channel, key_hash, envelope, body FROM tidings_outbox o
          WHERE service = ? AND channel <> ALL (?::text[]) AND seq NOT IN (SELECT unnest(?::bigint[]))
            AND (key_hash IS NULL OR key_hash NOT IN (
              SELECT key_hash FROM tidings_outbox
              WHERE service = ? AND seq = ANY (?) AND key_hash IS NOT NULL))
            AND (retry_at IS NULL OR retry_at <= now())
            AND NOT EXISTS (
              SELECT FROM tidings_outbox held
              WHERE held.service = o.service AND held.key_hash = o.key_hash
                AND held.retry_at > now()
              OFFSET 0)
          ORDER BY seq LIMIT %d) due
        ) sized
      WHERE coalesce(bytes_before, 0) < %d ORDER BY seq
      """.formatted(BATCH_ROWS, BATCH_BYTES);

  // No change waits for a row that another transaction has locked.
  private static final String UNLOCKED = """
      ctid = ANY (ARRAY(
        SELECT ctid FROM tidings_outbox WHERE service = ? AND seq = ANY (?) FOR UPDATE SKIP LOCKED))
      """;

  // Another relay will send a locked row again, and must find the later ones of its key behind it.
  private static final String DELETE = """
      WITH free AS (
          SELECT ctid AS place, seq, key_hash FROM tidings_outbox
          WHERE service = ? AND seq = ANY (?) FOR UPDATE SKIP LOCKED),
        locked AS (
          SELECT seq, key_hash FROM tidings_outbox
          WHERE (SELECT count(*) FROM free) < ? AND service = ? AND seq = ANY (?)
            AND seq NOT IN (SELECT seq FROM free))
      DELETE FROM tidings_outbox WHERE ctid = ANY (ARRAY(
        SELECT place FROM free WHERE NOT EXISTS (
          SELECT FROM locked WHERE locked.key_hash = free.key_hash AND locked.seq < free.seq)))
      """;

  private static final String PRESENT =
      "SELECT seq FROM tidings_outbox WHERE service = ? AND seq = ANY (?)";

  // A broker may fail a row's neighbours with it. Chance keeps them from being tried together
  // again.
  private static final String FAIL = """
      UPDATE tidings_outbox SET attempts = attempts + 1, failure = ?,
        retry_at = clock_timestamp() + interval '1 second' * 2 ^ least(attempts, 4) * (0.5 + random())
      WHERE
      """ + UNLOCKED;

  private static final String RESERVE = """
      UPDATE tidings_outbox SET retry_at = clock_timestamp() + interval '10 seconds'
      WHERE (retry_at IS NULL OR retry_at < clock_timestamp() + interval '5 seconds') AND
      """ + UNLOCKED;

  private static final String FAILURES = """
      SELECT failed.count, o.seq, o.failure
      FROM (
        SELECT count(*), min(seq + 0) AS first FROM tidings_outbox
        WHERE service = ? AND retry_at IS NOT NULL AND failure IS NOT NULL) failed
      JOIN tidings_outbox o ON o.service = ? AND o.seq = failed.first
      """;

  private static final String ABANDONED = """
      SELECT DISTINCT service FROM tidings_outbox
      WHERE service <> ? AND stored_at < now() - interval '1 hour'
      """;

  private final String service;

  OutboxTable(String service) {
    this.service = service;
  }

  void insert(Connection connection, List<EncodedMessage> messages) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
      for (EncodedMessage message : messages) {
        insert.setString(1, service);
        insert.setString(2, message.channel());
        insert.setObject(3, Row.key(message), Types.OTHER);
        insert.setString(4, Row.envelope(message));
        insert.setBytes(5, message.bytes());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  /** Sets a relay's transaction up. */
  void begin(Connection connection) throws SQLException {
    execute(connection, BEGIN);
  }

  /** Gives the oldest rows that may be sent now, up to a batch. An excepted row holds its key. */
  List<Row> due(
      Connection connection, Collection<String> exceptChannels, Collection<Long> exceptRows)
      throws SQLException {
    Object channels = exceptChannels.toArray(String[]::new);
    long[] except = array(exceptRows);
    List<Row> rows = new ArrayList<>();
    try (PreparedStatement query =
            prepare(connection, DUE, service, channels, except, service, except);
        ResultSet result = query.executeQuery()) {
      while (result.next()) {
        rows.add(new Row(result));
      }
    }
    return rows;
  }

  /** Whether more rows may be due behind these. */
  static boolean isFull(List<Row> batch) {
    return batch.size() == BATCH_ROWS || batch.stream().mapToLong(Row::size).sum() >= BATCH_BYTES;
  }

  /** Deletes rows, and returns those that stay because of another transaction's lock. */
  List<Long> delete(Connection connection, Collection<Long> rows) throws SQLException {
    List<Long> locked = new ArrayList<>();
    if (!rows.isEmpty()
        && execute(connection, DELETE, service, array(rows), rows.size(), service, array(rows))
            < rows.size()) {
      try (PreparedStatement query = prepare(connection, PRESENT, service, array(rows));
          ResultSet result = query.executeQuery()) {
        while (result.next()) {
          locked.add(result.getLong(1));
        }
      }
    }
    return locked;
  }

  /** Keeps other relays off rows that are on their way, and off their keys, for a few seconds. */
  void reserve(Connection connection, Collection<Row> rows) throws SQLException {
    if (!rows.isEmpty()) {
      execute(
          connection, RESERVE, service, array(rows.stream().map(row -> row.seq).toList()));
    }
  }

  private static long[] array(Collection<Long> rows) {
    return rows.stream().mapToLong(Long::longValue).toArray();
  }

  /** Notes why rows were not sent, and holds their keys until the next try. */
  void fail(Connection connection, Map<Row, String> reasons) throws SQLException {
    try (PreparedStatement update = connection.prepareStatement(FAIL)) {
      for (Map.Entry<Row, String> failed : reasons.entrySet()) {
        // A reason quotes the message's id, which may hold what the column cannot.
        update.setString(1, failed.getValue().replaceAll("[^ -~]", "?"));
        update.setString(2, service);
        update.setObject(3, new long[] {failed.getKey().seq});
        update.addBatch();
      }
      update.executeBatch();
    }
  }

  boolean isEmpty(Connection connection) throws SQLException {
    String sql = "SELECT 1 FROM tidings_outbox WHERE service = ? LIMIT 1";
    try (PreparedStatement query = prepare(connection, sql, service);
        ResultSet result = query.executeQuery()) {
      return !result.next();
    }
  }

  /** Describes the rows that any relay has failed to send. */
  Optional<String> failures(Connection connection) throws SQLException {
    try (PreparedStatement query = prepare(connection, FAILURES, service, service);
        ResultSet result = query.executeQuery()) {
      return result.next()
          ? Optional.of(result.getLong(1) + " row(s) of tidings_outbox cannot be sent. The first"
              + " has seq " + result.getLong(2) + ": " + result.getString(3))
          : Optional.empty();
    }
  }

  /** Gives the other services that have left rows lying, as one does that was renamed. */
  List<String> abandoned(Connection connection) throws SQLException {
    execute(connection, "SET LOCAL lock_timeout = '5s'");
    List<String> services = new ArrayList<>();
    try (PreparedStatement query = prepare(connection, ABANDONED, service);
        ResultSet result = query.executeQuery()) {
      while (result.next()) {
        services.add(result.getString(1));
      }
    }
    return services;
  }
}
