package dev.tidings.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Set;
import javax.sql.DataSource;

/** What every part of this package does with a connection. */
final class Connections {
  private static final String IN_FAILED_TRANSACTION = "25P02";
  private static final Set<String> ENDINGS = Set.of("commit", "rollback");

  private Connections() {}

  /** Runs work in a transaction on a connection of its own. */
  static <E extends Throwable> void transact(DataSource dataSource, Transactions.Work<E> work)
      throws E, SQLException {
    try (Connection connection = dataSource.getConnection()) {
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(false);
      try {
        work.run(connection);
        connection.commit();
      } catch (Throwable e) {
        try {
          connection.rollback();
          connection.setAutoCommit(autoCommit);
        } catch (SQLException also) {
          e.addSuppressed(also);
        }
        throw e;
      }
      connection.setAutoCommit(autoCommit);
    }
  }

  /** Prepares a statement with its parameters. */
  static PreparedStatement prepare(Connection connection, String sql, Object... parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /** Runs a statement, and gives how many rows it changed. */
  static int execute(Connection connection, String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, parameters)) {
      statement.execute();
      return statement.getUpdateCount();
    }
  }

  /**
   * After a failed statement, PostgreSQL answers a commit by rolling back, and its driver calls
   * that success. A message would then count as handled or published although nothing was kept.
   */
  static void checkCanCommit(Connection connection) throws SQLException {
    try {
      execute(connection, "SELECT 1");
    } catch (SQLException e) {
      throw IN_FAILED_TRANSACTION.equals(e.getSQLState())
          ? new SQLException(
              "The transaction is rolled back, since a statement failed and its exception was"
                  + " caught. To carry on after a failure, roll back to a savepoint.",
              IN_FAILED_TRANSACTION,
              e)
          : e;
    }
  }

  /** Gives a view of a transaction's connection through which the transaction cannot be ended. */
  static Connection lent(Connection connection) {
    InvocationHandler guard = (proxy, method, arguments) -> {
      String name = method.getName();
      if (name.equals("close")) {
        return null;
      } else if (name.equals("equals")) {
        return proxy == arguments[0];
      } else if ((ENDINGS.contains(name) && arguments == null)
          || (name.equals("setAutoCommit") && arguments[0].equals(true))) {
        throw new SQLException(
            name + " is not allowed here: the transaction commits when the work returns, and rolls"
                + " back when it throws");
      }
      try {
        return method.invoke(connection, arguments);
      } catch (InvocationTargetException e) {
        throw requireNonNull(e.getCause());
      }
    };
    return (Connection) Proxy.newProxyInstance(
        Connections.class.getClassLoader(), new Class<?>[] {Connection.class}, guard);
  }
}
