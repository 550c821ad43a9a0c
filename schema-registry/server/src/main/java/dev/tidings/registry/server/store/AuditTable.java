package dev.tidings.registry.server.store;

import dev.tidings.registry.AuditEntry;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The log of changes, which only grows. */
public final class AuditTable {
  private static final String ALL =
      "SELECT id, made_at, actor, action, subject, details FROM audit";

  private final Handle sql;
  private final Instant now;

  AuditTable(Handle sql, Instant now) {
    this.sql = sql;
    this.now = now;
  }

  /** Records a change of this transaction's. */
  public AuditEntry add(String actor, String action, Object subject, String details) {
    return append(new AuditEntry(0, now, actor, action, subject.toString(), details));
  }

  /** Adds an entry under the next id. */
  public AuditEntry append(AuditEntry entry) {
    long id = sql.select("SELECT COALESCE(MAX(id), 0) + 1 FROM audit")
        .mapTo(Long.class)
        .one();
    sql.execute(
        "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?)",
        id,
        entry.at().toEpochMilli(),
        Text.storable(entry.actor()),
        Text.storable(entry.action()),
        Text.storable(entry.subject()),
        Text.storable(entry.details()));
    return new AuditEntry(
        id, entry.at(), entry.actor(), entry.action(), entry.subject(), entry.details());
  }

  /** The newest entries below an id. A contract's name as the subject includes its versions. */
  public List<AuditEntry> page(@Nullable String subject, long before, int limit) {
    if (subject == null) {
      return entries(sql.select(ALL + " WHERE id < ? ORDER BY id DESC LIMIT ?", before, limit))
          .list();
    }
    String name = Text.storable(subject);
    return entries(sql.select(
            ALL
                + " WHERE id < ? AND subject IN (SELECT contract || ':' || version FROM versions WHERE contract = ?"
                + " UNION SELECT ?) ORDER BY id DESC LIMIT ?",
            before,
            name,
            name,
            limit))
        .list();
  }

  /** Visits every entry, oldest first. */
  public void forEach(Consumer<AuditEntry> visitor) {
    entries(sql.select(ALL + " ORDER BY id").setFetchSize(1_000)).forEach(visitor);
  }

  private static ResultIterable<AuditEntry> entries(Query query) {
    return query.map((row, unused) -> new AuditEntry(
        row.getLong(1),
        Instant.ofEpochMilli(row.getLong(2)),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getString(6)));
  }
}
