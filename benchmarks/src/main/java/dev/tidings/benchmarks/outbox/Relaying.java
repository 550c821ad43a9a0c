package dev.tidings.benchmarks.outbox;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidings.Contract;
import dev.tidings.GroupQueue;
import dev.tidings.Key;
import dev.tidings.Publisher;
import dev.tidings.Tidings;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.conformance.database.Postgres;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/**
 * A backlog of 1 KB messages over 1,000 keys goes from PostgreSQL to a group's durable queue. The
 * clock runs from the commit until the last row is deleted.
 */
public class Relaying implements Contender {
  private static final int KEYS = 1000;
  private static final String CONTENT = "x".repeat(1000);

  @Contract(name = "bench.parcel", version = "1.0")
  record Parcel(@Key String customer, String content) {}

  @Publisher(outbox = true)
  interface Parcels {
    void send(List<Parcel> parcels);
  }

  final HikariDataSource pool = new HikariDataSource();
  final Tidings bus;

  private final Transactions transactions = Transactions.on(pool);

  /** Connects, with a database of its own. */
  public Relaying(Setup setup) {
    pool.setJdbcUrl(Postgres.newDatabase());
    bus = Tidings.builder()
        .url(setup.url())
        .service("bench")
        .set("channels.bench.address", setup.channel())
        .extension(new JdbcOutbox(transactions))
        .connect();
  }

  @Override
  public final Map<Measure, Double> round(int messages) throws Exception {
    GroupQueue queue = bus.group("relayed", "bench");
    queue.create("bench.#");
    transactions.run(connection -> {
      bus.publisher(Parcels.class)
          .send(IntStream.range(0, messages)
              .mapToObj(i -> new Parcel("customer " + i % KEYS, CONTENT))
              .toList());
      beforeCommit(connection);
    });
    long start = System.nanoTime();
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      relay(connection);
      Map<Measure, Double> rate = Measure.rateSince(start, messages);
      Awaitility.await()
          .until(() -> queue.status().orElseThrow().backlog(), stored -> stored == messages);
      queue.delete(true);
      statement.execute("VACUUM tidings_outbox");
      return rate;
    }
  }

  void beforeCommit(Connection connection) throws SQLException {}

  /** Returns once the table is empty. */
  void relay(Connection connection) throws SQLException {
    String newest =
        "SELECT seq FROM tidings_outbox WHERE service = 'bench' ORDER BY seq DESC LIMIT 1";
    try (PreparedStatement query = connection.prepareStatement(newest)) {
      Awaitility.await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(25))
          .atMost(Duration.ofMinutes(2))
          .until(() -> {
            try (ResultSet left = query.executeQuery()) {
              return !left.next();
            }
          });
    }
  }

  @Override
  public final void stop() {
    bus.close();
    pool.close();
  }
}
