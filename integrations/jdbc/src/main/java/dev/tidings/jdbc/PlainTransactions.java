package dev.tidings.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Transactions on a bare {@link DataSource}. */
final class PlainTransactions implements Transactions {
  private final DataSource dataSource;

  @SuppressWarnings("ThreadLocalUsage") // A thread may have a transaction on each database.
  private final ThreadLocal<Open> current = new ThreadLocal<>();

  private static final class Open {
    final Connection connection;
    final List<Runnable> afterCommit = new ArrayList<>();

    @Nullable
    Throwable failure;

    Open(Connection connection) {
      this.connection = Connections.lent(connection);
    }
  }

  PlainTransactions(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  @Override
  public <E extends Throwable> void run(Work<E> work) throws E, SQLException {
    Open outer = current.get();
    if (outer != null) {
      join(outer, work);
      return;
    }
    List<Runnable> afterCommit = new ArrayList<>();
    Connections.<E>transact(dataSource, connection -> {
      Open open = new Open(connection);
      current.set(open);
      try {
        work.run(open.connection);
      } finally {
        current.remove();
      }
      if (open.failure != null) {
        throw new SQLException(
            "The transaction is rolled back, since a part of it failed", open.failure);
      }
      Connections.checkCanCommit(connection);
      afterCommit.addAll(open.afterCommit);
    });
    afterCommit.forEach(Runnable::run);
  }

  private static <E extends Throwable> void join(Open open, Work<E> work) throws E, SQLException {
    try {
      work.run(open.connection);
    } catch (Throwable e) {
      open.failure = e;
      throw e;
    }
  }

  @Override
  public Connection connection() {
    return open().connection;
  }

  @Override
  public void afterCommit(Runnable action) {
    open().afterCommit.add(action);
  }

  private Open open() {
    Open open = current.get();
    if (open == null) {
      throw new IllegalStateException(
          "This thread has no transaction. Do this inside Transactions.run, or in a handler of a"
              + " @Subscriber(inbox = true).");
    }
    return open;
  }

  @Override
  public DataSource dataSource() {
    return dataSource;
  }
}
