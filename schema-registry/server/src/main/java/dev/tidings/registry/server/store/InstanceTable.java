package dev.tidings.registry.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.RegistryJson;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** The instances of services, and their manifests. */
public final class InstanceTable {
  private static final String ALL =
      "SELECT service, environment, id, digest, since, last_seen, stopped FROM instances";

  private final Handle sql;
  private final Cache<String, Manifest> parsed;

  InstanceTable(Handle sql, Cache<String, Manifest> parsed) {
    this.sql = sql;
    this.parsed = parsed;
  }

  /** Every instance. */
  public List<Instance> all() {
    return list(sql.select(ALL));
  }

  /** Those of one service in one environment. */
  public List<Instance> of(String service, String environment) {
    return list(sql.select(ALL + " WHERE service = ? AND environment = ?", service, environment));
  }

  /** The manifest of an instance. */
  public Manifest manifest(String digest) {
    return parsed.get(
        digest,
        unused -> RegistryJson.mapper()
            .readValue(
                sql.select("SELECT manifest FROM manifests WHERE digest = ?", digest)
                    .mapTo(String.class)
                    .one(),
                Manifest.class));
  }

  /** Keeps a manifest, and gives its digest. */
  public String keep(Manifest manifest) {
    String json = RegistryJson.write(manifest);
    try {
      String digest = HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(json.getBytes(UTF_8)));
      sql.execute("INSERT INTO manifests VALUES (?, ?) ON CONFLICT DO NOTHING", digest, json);
      return digest;
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Adds or replaces an instance. */
  public void put(Instance instance) {
    sql.execute(
        """
        INSERT INTO instances VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (service, environment, id) DO UPDATE
        SET digest = excluded.digest, since = excluded.since, last_seen = excluded.last_seen, stopped = excluded.stopped""",
        instance.service(),
        instance.environment(),
        instance.id(),
        instance.digest(),
        instance.since().toEpochMilli(),
        instance.lastSeen().toEpochMilli(),
        instance.stopped());
  }

  /** Removes an instance. */
  public void remove(Instance instance) {
    sql.execute(
        "DELETE FROM instances WHERE service = ? AND environment = ? AND id = ?",
        instance.service(),
        instance.environment(),
        instance.id());
    release(instance.digest());
  }

  /** Drops a manifest, unless an instance still has it. */
  public void release(String digest) {
    sql.execute(
        "DELETE FROM manifests WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM instances WHERE digest = ?)",
        digest,
        digest);
  }

  private static List<Instance> list(Query query) {
    return query
        .map((row, unused) -> new Instance(
            row.getString(1),
            row.getString(2),
            row.getString(3),
            row.getString(4),
            Instant.ofEpochMilli(row.getLong(5)),
            Instant.ofEpochMilli(row.getLong(6)),
            row.getBoolean(7)))
        .list();
  }
}
