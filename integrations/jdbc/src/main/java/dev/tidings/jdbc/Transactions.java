package dev.tidings.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * How the outbox and the inbox meet the application's transactions, which belong to threads. Use
 * {@link #on} with plain JDBC and {@link SpringTransactions#of} with Spring, or implement it for
 * another framework.
 */
public interface Transactions {
  /**
   * Gives transactions on plain JDBC. Share the result: it knows only the transactions that were
   * begun through it.
   */
  static Transactions on(DataSource dataSource) {
    return new PlainTransactions(dataSource);
  }

  /**
   * Runs work in this thread's transaction, or else in a new one that is committed before this
   * returns. Whatever the work throws rolls the whole transaction back, and is thrown on as it is.
   */
  <E extends Throwable> void run(Work<E> work) throws E, SQLException;

  /**
   * Gives the connection of this thread's transaction, such as the one that a handler with an inbox
   * runs in. Closing it does nothing.
   *
   * @throws IllegalStateException if there is no transaction
   */
  Connection connection();

  /**
   * Runs a quick action once this thread's transaction has committed, and otherwise never. One that
   * is given several times may run only once.
   */
  void afterCommit(Runnable action);

  /** Gives the database, for the relay and the clean-up, which use connections of their own. */
  DataSource dataSource();

  /** What is done in a transaction. */
  @FunctionalInterface
  interface Work<E extends Throwable> {
    /** Does it, and leaves committing and rolling back to the caller. */
    void run(Connection connection) throws E, SQLException;
  }
}
