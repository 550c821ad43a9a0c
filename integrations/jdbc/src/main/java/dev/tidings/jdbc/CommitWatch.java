package dev.tidings.jdbc;

import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Knows whether a Spring transaction has committed. Code in an {@code afterCommit} callback still
 * sees it as open, though nothing will commit what that code writes.
 */
final class CommitWatch implements TransactionSynchronization, PriorityOrdered {
  private static final TransactionExecutionListener AT_BEGIN = new TransactionExecutionListener() {
    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
      if (failure == null && TransactionSynchronizationManager.isSynchronizationActive()) {
        TransactionSynchronizationManager.registerSynchronization(new CommitWatch());
      }
    }
  };

  private boolean committed;

  private CommitWatch() {}

  /** Has each of a manager's transactions watched from its start. */
  static synchronized void install(PlatformTransactionManager manager) {
    if (manager instanceof ConfigurableTransactionManager configurable
        && !configurable.getTransactionExecutionListeners().contains(AT_BEGIN)) {
      configurable.addListener(AT_BEGIN);
    }
  }

  /** Whether this thread's transaction has ended, or it has none. */
  static boolean isOver() {
    return !TransactionSynchronizationManager.isSynchronizationActive()
        || TransactionSynchronizationManager.getSynchronizations().stream()
            .anyMatch(each -> each instanceof CommitWatch watch && watch.committed);
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void afterCommit() {
    committed = true;
  }
}
