package dev.tidings.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidings.SetupException;
import dev.tidings.TidingsException;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Makes sure at start-up that the outbox or the inbox can work. */
final class Tables {
  private static final long CREATION_LOCK = Digest.of("tidings tables").getMostSignificantBits();

  /** The first to have {@code plan_cache_mode}, which the relay sets. */
  private static final int LEAST_VERSION = 12;

  private static final String USABLE = """
      SELECT bool_and(has_table_privilege(to_regclass(?), privilege))
      FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege
      """;

  private Tables() {}

  /**
   * Creates the tables if one is absent, and otherwise runs no DDL.
   *
   * @param part the name of the script, and of what needs the tables
   */
  static void prepare(Transactions transactions, String part, String... tables) {
    try {
      transactions.run(connection -> {
        String product = connection.getMetaData().getDatabaseProductName();
        if (!product.equals("PostgreSQL")) {
          throw mistake("The " + part + " needs PostgreSQL, and this database is " + product);
        }
        if (connection.getMetaData().getDatabaseMajorVersion() < LEAST_VERSION
            && part.equals("outbox")) {
          throw mistake("The outbox needs PostgreSQL " + LEAST_VERSION + " or later, and this is "
              + connection.getMetaData().getDatabaseProductVersion());
        }
        // IF NOT EXISTS alone fails when two instances create a table at once.
        Connections.execute(connection, "SELECT pg_advisory_xact_lock(?)", CREATION_LOCK);
        for (String table : tables) {
          if (!exists(connection, table)) {
            create(connection, part, table);
          }
        }
      });
    } catch (SQLException | IllegalStateException e) {
      throw new TidingsException("The " + part + " cannot use its database: " + e.getMessage(), e);
    }
  }

  /** Throws if it exists and this account may not use it. */
  private static boolean exists(Connection connection, String table) throws SQLException {
    try (PreparedStatement query = Connections.prepare(connection, USABLE, table);
        ResultSet result = query.executeQuery()) {
      result.next();
      if (!result.getBoolean(1) && !result.wasNull()) {
        throw mistake("This account needs SELECT, INSERT, UPDATE and DELETE on " + table);
      }
      return !result.wasNull();
    }
  }

  private static void create(Connection connection, String part, String table) {
    try (InputStream script = requireNonNull(Tables.class.getResourceAsStream(part + ".sql"));
        Statement statement = connection.createStatement()) {
      statement.execute(new String(script.readAllBytes(), UTF_8));
    } catch (SQLException | IOException e) {
      throw mistake("The table " + table + " is absent and could not be created. Have its owner run"
          + " dev/tidings/jdbc/" + part + ".sql from the tidings-jdbc jar. " + e.getMessage());
    }
  }

  private static SetupException mistake(String problem) {
    return new SetupException(List.of(problem));
  }
}
