package dev.tidings.jdbc;

import static dev.tidings.jdbc.Connections.execute;
import static dev.tidings.jdbc.Connections.prepare;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The inbox's memory. A row is deleted only when every copy of its message would be found too old,
 * by the database's clock, which all instances share.
 */
final class InboxTable {
  /** What is known of a message. */
  enum Claim {
    NEW,
    DUPLICATE,
    TOO_OLD
  }

  private static final int FORGET_AT_ONCE = 5000;
  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");
  private static final Duration LONGEST = Duration.ofDays(1000 * 365);

  // The insert waits for a rival with the same message, and for a clean-up that is deleting its
  // row. So the age is judged after it, in a statement that sees what they committed.
  private static final String CLAIM = """
      INSERT INTO tidings_inbox (group_name, key_hash, dated) VALUES (?, ?, greatest(?, now()))
      ON CONFLICT DO NOTHING;
      SELECT ? <= greatest(
        clock_timestamp() - ? * interval '1 millisecond',
        (SELECT forgotten FROM tidings_inbox_horizon WHERE group_name = ?))
      """;

  private static final String EXTEND =
      "UPDATE tidings_inbox SET dated = ? WHERE group_name = ? AND key_hash = ? AND dated < ?";

  private static final String FORGET = """
      WITH gone AS (
        DELETE FROM tidings_inbox WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM tidings_inbox
          WHERE group_name = ? AND dated < now() - ? * interval '1 millisecond'
          ORDER BY dated LIMIT %d FOR UPDATE SKIP LOCKED))
        RETURNING group_name, dated),
      noted AS (
        INSERT INTO tidings_inbox_horizon AS horizon (group_name, forgotten)
        SELECT group_name, max(dated) FROM gone GROUP BY group_name
        ON CONFLICT (group_name)
        DO UPDATE SET forgotten = greatest(horizon.forgotten, excluded.forgotten))
      SELECT count(*) FROM gone
      """.formatted(FORGET_AT_ONCE);

  // The handlers share a table with the horizons, so that tables made by a script need no
  // migration.
  private static final String HANDLERS = """
      SELECT group_name FROM tidings_inbox_horizon
      WHERE position(? IN group_name) = 1 AND forgotten > now() - ? * interval '1 millisecond'
      """;

  private static final String SEEN = """
      INSERT INTO tidings_inbox_horizon (group_name, forgotten) VALUES (?, now())
      ON CONFLICT (group_name) DO UPDATE SET forgotten = excluded.forgotten
      """;

  private final long memoryMillis;

  InboxTable(Duration memory) {
    this.memoryMillis = (memory.compareTo(LONGEST) < 0 ? memory : LONGEST).toMillis();
  }

  /** Remembers a message in the handler's transaction. */
  Claim claim(Connection connection, String group, UUID key, @Nullable Instant time)
      throws SQLException {
    OffsetDateTime date = date(time);
    try (PreparedStatement claim =
        prepare(connection, CLAIM, group, key, date, date, memoryMillis, group)) {
      claim.execute();
      if (claim.getUpdateCount() == 0) {
        // A message that was published again under its id has a later time.
        execute(connection, EXTEND, date, group, key, date);
        return Claim.DUPLICATE;
      }
      claim.getMoreResults();
      try (ResultSet tooOld = claim.getResultSet()) {
        return tooOld.next() && tooOld.getBoolean(1) ? Claim.TOO_OLD : Claim.NEW;
      }
    }
  }

  /** The age of a message with no time can never be told, so it is dated infinity and kept. */
  private static OffsetDateTime date(@Nullable Instant time) {
    if (time == null || time.isAfter(LATEST)) {
      return OffsetDateTime.MAX;
    }
    return (time.isBefore(EARLIEST) ? EARLIEST : time)
        .truncatedTo(ChronoUnit.MICROS)
        .atOffset(ZoneOffset.UTC);
  }

  /** Deletes some of a group's expired rows, and gives whether there may be more. */
  boolean forget(Connection connection, String group) throws SQLException {
    execute(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    try (PreparedStatement forget = prepare(connection, FORGET, group, memoryMillis);
        ResultSet count = forget.executeQuery()) {
      return count.next() && count.getInt(1) == FORGET_AT_ONCE;
    }
  }

  /** Returns what the names of the rows start with that record a group's handlers on a channel. */
  static String handlerPrefix(String group, String channel) {
    return group + "/" + channel + "/";
  }

  Set<String> handlers(Connection connection, String prefix) throws SQLException {
    Set<String> names = new HashSet<>();
    try (PreparedStatement query = prepare(connection, HANDLERS, prefix, memoryMillis);
        ResultSet result = query.executeQuery()) {
      while (result.next()) {
        names.add(result.getString(1).substring(prefix.length()));
      }
    }
    return names;
  }

  /**
   * Records that handlers are in use now. They are in order, so that two instances cannot deadlock.
   */
  void see(Connection connection, SortedSet<String> rows) throws SQLException {
    execute(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    for (String row : rows) {
      execute(connection, SEEN, row);
    }
  }
}
