package dev.tidings.benchmarks.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Topic;
import dev.tidings.benchmarks.work.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The relay that one writes first: send a row, wait for the broker, delete the row. */
public final class RowByRow extends Relaying {
  /** Connects. */
  public RowByRow(Setup setup) {
    super(setup);
  }

  /** Takes the rows out of the sight of the real relay. */
  @Override
  void beforeCommit(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("UPDATE tidings_outbox SET service = 'peer'");
    }
  }

  @Override
  void relay(Connection connection) throws SQLException {
    Topic<String> topic = bus.topic("bench.parcel", String.class);
    try (Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("SELECT seq, body FROM tidings_outbox ORDER BY seq");
        PreparedStatement delete = connection.prepareStatement(
            "DELETE FROM tidings_outbox WHERE service = 'peer' AND seq = ?")) {
      while (rows.next()) {
        topic.publish(new String(rows.getBytes("body"), UTF_8));
        delete.setLong(1, rows.getLong("seq"));
        delete.executeUpdate();
      }
    }
  }
}
