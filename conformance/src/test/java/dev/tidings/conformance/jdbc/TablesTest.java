package dev.tidings.conformance.jdbc;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Extension;
import dev.tidings.PublishOptions;
import dev.tidings.SetupException;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcInbox;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class TablesTest {
  @AutoClose
  final Stage stage = new Stage(BrokerKind.ARTEMIS);

  final Database db = Database.on(stage);

  @Test
  void instancesThatStartAtOnceAllComeUp() throws Exception {
    CyclicBarrier together = new CyclicBarrier(6);
    Callable<Boolean> instance = () -> stage
        .closeLater(stage
            .builder()
            .extension(new Extension() {
              @Override
              public void start(Bus bus) {
                patiently().until(() -> together.await() >= 0);
              }
            })
            .extension(new JdbcOutbox(db.transactions))
            .extension(new JdbcInbox(db.transactions))
            .connect())
        .health()
        .up();
    ExecutorService threads = Executors.newCachedThreadPool();
    stage.closeLater(threads::shutdown);

    for (Future<Boolean> up :
        threads.invokeAll(Stream.generate(() -> instance).limit(6).toList())) {
      assertThat(up.get()).isTrue();
    }
  }

  @Test
  void anAccountWithoutRightsToCreateUsesTheShippedScripts() throws Exception {
    String schema = db.sql.queryForObject("SELECT current_schema()", String.class);
    String role = schema + "_app";
    String password = UUID.randomUUID().toString();
    db.sql.execute("CREATE ROLE " + role + " LOGIN PASSWORD '" + password + "'");
    db.sql.execute("GRANT USAGE ON SCHEMA " + schema + " TO " + role);
    Database app = stage.closeLater(new Database(
        db.url.replaceFirst("user=.*&password=[^&]*", "user=" + role + "&password=" + password)));

    assertThatThrownBy(() -> app.withOutbox(stage))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("tidings_outbox is absent", "dev/tidings/jdbc/outbox.sql");
    for (String script : List.of("outbox.sql", "inbox.sql")) {
      try (InputStream text = JdbcOutbox.class.getResourceAsStream(script)) {
        db.sql.execute(new String(text.readAllBytes(), UTF_8));
      }
    }
    assertThatThrownBy(() -> app.withInbox(stage))
        .hasMessage("This account needs SELECT, INSERT, UPDATE and DELETE on tidings_inbox");
    db.sql.execute(
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA " + schema + " TO " + role);
    db.sql.execute("CREATE TABLE entries (number int); GRANT ALL ON entries TO " + role);

    app.withInbox(stage).subscribe(new Biller(app));
    Steps steps = app.withOutbox(stage).publisher(Steps.class);
    app.transactions.run(connection -> steps.take(new Step("a", 1), PublishOptions.id("id")));
    eventually(() -> assertThat(db.count("entries")).isOne());
    db.awaitEmptyOutbox();
    // Rows outlive releases, so the recipe of their keys is pinned.
    assertThat(db.sql.queryForObject("SELECT key_hash::text FROM tidings_inbox", String.class))
        .isEqualTo("b2d558e5-fa5c-44f7-73f2-b8e4761a9eb1");
  }

  @Subscriber(group = "biller", inbox = true)
  record Biller(Database db) {
    @Subscribe(name = "bill")
    void on(Step step) throws SQLException {
      Database.execute(db.transactions.connection(), "INSERT INTO entries VALUES (1)");
    }
  }

  @Test
  void anotherDatabaseIsRefusedAtStart() {
    Transactions sqlite = Transactions.on(new DriverManagerDataSource("jdbc:sqlite::memory:"));

    assertThatThrownBy(() -> stage.builder().extension(new JdbcOutbox(sqlite)).connect())
        .isInstanceOf(SetupException.class)
        .hasMessage("The outbox needs PostgreSQL, and this database is SQLite");
  }

  @Test
  void aPostgresThatIsTooOldIsRefusedByItsVersion() {
    Transactions old = Transactions.on(new DelegatingDataSource(db.pool) {
      @Override
      public Connection getConnection() throws SQLException {
        Connection real = super.getConnection();
        DatabaseMetaData claims = answering(
            DatabaseMetaData.class,
            real.getMetaData(),
            Map.of("getDatabaseMajorVersion", 11, "getDatabaseProductVersion", "11.22"));
        return answering(Connection.class, real, Map.of("getMetaData", claims));
      }
    });

    assertThatThrownBy(() -> stage.builder().extension(new JdbcOutbox(old)).connect())
        .hasMessage("The outbox needs PostgreSQL 12 or later, and this is 11.22");
  }

  private static <T> T answering(Class<T> type, T real, Map<String, Object> answers) {
    return type.cast(Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> answers.containsKey(method.getName())
            ? answers.get(method.getName())
            : method.invoke(real, arguments)));
  }
}
