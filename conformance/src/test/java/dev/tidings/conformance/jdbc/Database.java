package dev.tidings.conformance.jdbc;

import static dev.tidings.conformance.stage.Stage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.Tidings;
import dev.tidings.conformance.database.Postgres;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcInbox;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.jdbc.core.JdbcTemplate;

/** A schema of a real PostgreSQL, behind a pool. */
public final class Database implements AutoCloseable {
  final String url;
  final HikariDataSource pool = new HikariDataSource();
  final JdbcTemplate sql = new JdbcTemplate(pool);
  final Transactions transactions = Transactions.on(pool);

  Database(String url) {
    this.url = url;
    pool.setJdbcUrl(url);
    pool.setMinimumIdle(0);
    pool.setMaximumPoolSize(12);
  }

  /** Makes an empty one, which must be opened before the buses that use it. */
  public static Database on(Stage stage) {
    return stage.closeLater(new Database(Postgres.newDatabase()));
  }

  /** Starts a bus on which the channel "jdbc" is the stage's own. */
  static Tidings.Builder builder(Stage stage, String... settings) {
    return stage.builder(settings).set("channels.jdbc.address", stage.channel());
  }

  public Transactions transactions() {
    return transactions;
  }

  Tidings withOutbox(Stage stage, String... settings) {
    return stage.closeLater(
        builder(stage, settings).extension(new JdbcOutbox(transactions)).connect());
  }

  Tidings withInbox(Stage stage, String... settings) {
    return stage.closeLater(
        builder(stage, settings).extension(new JdbcInbox(transactions)).connect());
  }

  long count(String from) {
    return sql.queryForObject("SELECT count(*) FROM " + from, Long.class);
  }

  void awaitEmptyOutbox() {
    eventually(() -> assertThat(count("tidings_outbox")).isZero());
  }

  static void execute(Connection connection, String statement) throws SQLException {
    try (Statement running = connection.createStatement()) {
      running.execute(statement);
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
