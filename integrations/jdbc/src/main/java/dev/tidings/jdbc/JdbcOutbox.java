package dev.tidings.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.Health;
import dev.tidings.TidingsException;
import dev.tidings.integration.BusAccess;
import dev.tidings.integration.EncodedMessage;
import dev.tidings.integration.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code @Publisher(outbox = true)}: stores messages in the caller's transaction, and relays
 * them to the broker once it has committed. Each bus needs one of its own.
 */
public final class JdbcOutbox implements Outbox {
  private final Transactions transactions;
  private volatile @Nullable Relay relay;

  /** Makes one. It first touches the database when its bus connects. */
  public JdbcOutbox(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public synchronized void start(Bus bus) {
    if (relay != null) {
      throw new IllegalStateException("This outbox already serves a bus");
    }
    Tables.prepare(transactions, "outbox", "tidings_outbox");
    Relay made = new Relay(transactions.dataSource(), BusAccess.of(bus));
    made.start();
    relay = made;
  }

  @Override
  public void store(List<EncodedMessage> messages) {
    Relay running = relay;
    if (running == null) {
      throw new TidingsException("The outbox cannot store a message: its bus is closed");
    }
    try {
      running.table.insert(transactions.connection(), messages);
    } catch (SQLException e) {
      // The driver quotes the statement's parameters, and the server the row in its later lines.
      SQLException first = requireNonNullElse(e.getNextException(), e);
      String reason = String.valueOf(first.getMessage()).lines().findFirst().orElse("");
      throw new TidingsException(
          "The outbox cannot store a message: " + reason,
          new SQLException(reason, first.getSQLState(), first.getErrorCode()));
    } catch (IllegalStateException e) {
      throw new TidingsException("The outbox cannot store a message: " + e.getMessage(), e);
    }
    transactions.afterCommit(running.waker);
  }

  @Override
  public boolean isIdle() {
    Relay running = relay;
    if (running == null) {
      return true;
    }
    running.wake();
    try (Connection connection = transactions.dataSource().getConnection()) {
      return running.table.isEmpty(connection);
    } catch (SQLException e) {
      throw new TidingsException("The outbox cannot use its database: " + e.getMessage(), e);
    }
  }

  @Override
  public List<Health.Part> health() {
    Relay running = relay;
    return running == null ? List.of() : List.of(running.health());
  }

  @Override
  public synchronized void stop() {
    Relay running = relay;
    relay = null;
    if (running != null) {
      running.stop();
    }
  }
}
