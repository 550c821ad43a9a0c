package dev.tidings.registry.server.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** A pool of connections to a migrated database. Threads may share it. */
public final class Database implements AutoCloseable {
  private static final int LOCK_WAIT_MILLIS = 60_000;

  private final HikariDataSource pool;
  private final Jdbi jdbi;
  private final Clock clock;
  private final boolean postgres;

  /** Keeps writers that wait for their turn from taking all the connections. */
  private final ReentrantLock writing = new ReentrantLock(true);

  private final Cache<String, Manifest> manifests =
      Caffeine.newBuilder().maximumSize(20_000).build();

  private Database(DataSource source, Clock clock) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("tidings-registry");
    config.setDataSource(source);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(5_000);
    this.pool = new HikariDataSource(config);
    this.jdbi = Jdbi.create(pool);
    this.clock = clock;
    this.postgres = source instanceof PGSimpleDataSource;
    try {
      Flyway.configure(Database.class.getClassLoader())
          .dataSource(pool)
          .locations("classpath:dev/tidings/registry/server/migrations")
          .failOnMissingLocations(true)
          .ignoreMigrationPatterns(new String[0])
          .load()
          .migrate();
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  /** Opens SQLite in a folder, which is made if need be. A commit is on disk when it returns. */
  public static Database inFolder(Path folder, Clock clock) throws IOException {
    Files.createDirectories(folder);
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setBusyTimeout(LOCK_WAIT_MILLIS);
    config.enforceForeignKeys(true);
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + folder.resolve("registry.db").toUri());
    return new Database(source, clock);
  }

  /** Opens PostgreSQL. */
  public static Database at(String jdbcUrl, Clock clock) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    try {
      source.setUrl(jdbcUrl);
    } catch (IllegalArgumentException e) {
      // The driver's message repeats the URL, password and all.
      throw new IllegalArgumentException(
          "a database's URL is jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET");
    }
    return new Database(source, clock);
  }

  /** Reads one consistent state. */
  public <T> T read(Function<Tables, T> work) {
    return jdbi.inTransaction(handle -> {
      if (postgres) {
        handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
      }
      return work.apply(tables(handle));
    });
  }

  /** Makes a change, all or nothing, while no other thread or server makes one. */
  public <T> T write(Function<Tables, T> work) {
    writing.lock();
    try {
      return jdbi.inTransaction(handle -> {
        if (postgres) {
          // A server that vanishes in mid-change must not keep the lock from the others.
          handle.execute("SET LOCAL idle_in_transaction_session_timeout = " + LOCK_WAIT_MILLIS);
        }
        handle.execute("UPDATE write_lock SET changes = changes + 1");
        return work.apply(tables(handle));
      });
    } finally {
      writing.unlock();
    }
  }

  private Tables tables(Handle handle) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    return new Tables(
        new ContractTable(handle),
        new InstanceTable(handle, manifests),
        new AuditTable(handle, now),
        now);
  }

  @Override
  public void close() {
    pool.close();
  }
}
