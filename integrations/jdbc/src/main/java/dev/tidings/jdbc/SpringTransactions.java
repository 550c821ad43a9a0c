package dev.tidings.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Spring's transactions. The outbox joins {@code @Transactional} code, and such code and
 * {@code JdbcTemplate} join the inbox's transaction in a handler. It needs {@code spring-jdbc}.
 */
public final class SpringTransactions implements Transactions {
  private static final TransactionDefinition EXISTING =
      new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY);

  private final DataSource dataSource;
  private final PlatformTransactionManager manager;

  private SpringTransactions(DataSource dataSource, PlatformTransactionManager manager) {
    this.dataSource = dataSource;
    this.manager = manager;
    CommitWatch.install(manager);
  }

  /** Gives the transactions of a JDBC or JPA manager that governs this data source. */
  public static Transactions of(DataSource dataSource, PlatformTransactionManager manager) {
    // A manager binds its connection to what lies behind this kind of proxy.
    return dataSource instanceof TransactionAwareDataSourceProxy proxy
        ? of(requireNonNull(proxy.getTargetDataSource()), manager)
        : new SpringTransactions(dataSource, manager);
  }

  @Override
  public <E extends Throwable> void run(Work<E> work) throws E, SQLException {
    TransactionStatus status = manager.getTransaction(TransactionDefinition.withDefaults());
    try {
      Connection connection = bound();
      work.run(connection);
      Connections.checkCanCommit(connection);
    } catch (Throwable e) {
      try {
        manager.rollback(status);
      } catch (RuntimeException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
    manager.commit(status);
  }

  @Override
  public Connection connection() {
    if (!inTransaction()) {
      throw new IllegalStateException(
          "This thread has no transaction on the data source that Tidings was given. Do this in a"
              + " @Transactional method, or in a handler of a @Subscriber(inbox = true).");
    }
    return bound();
  }

  private boolean inTransaction() {
    if (CommitWatch.isOver()) {
      return false;
    }
    try {
      // Only the manager can tell its own transaction from one on another database.
      manager.commit(manager.getTransaction(EXISTING));
      return true;
    } catch (IllegalTransactionStateException none) {
      return false;
    }
  }

  private Connection bound() {
    if (TransactionSynchronizationManager.getResource(dataSource)
        instanceof ConnectionHolder holder) {
      return Connections.lent(holder.getConnection());
    }
    throw new IllegalStateException("The " + manager.getClass().getSimpleName()
        + " does not govern the data source that Tidings was given");
  }

  @Override
  public void afterCommit(Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(new AfterCommit(action));
  }

  /** Spring keeps equal ones once, so a transaction's list does not grow with each publish. */
  private record AfterCommit(Runnable action) implements TransactionSynchronization {
    @Override
    public void afterCommit() {
      action.run();
    }
  }

  @Override
  public DataSource dataSource() {
    return dataSource;
  }
}
