package dev.tidings.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcInbox;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.SpringTransactions;
import dev.tidings.jdbc.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest {
  @AutoClose
  final Stage stage = new Stage(BrokerKind.ARTEMIS);

  final Database db = Database.on(stage);
  final JdbcTransactionManager manager = new JdbcTransactionManager(db.pool);
  final TransactionTemplate template = new TransactionTemplate(manager);

  private Tidings underSpring(JdbcTransactionManager governing) {
    Transactions spring = SpringTransactions.of(db.pool, governing);
    return stage.closeLater(Database.builder(stage)
        .extension(new JdbcOutbox(spring))
        .extension(new JdbcInbox(spring))
        .connect());
  }

  @Test
  void workCannotEndItsTransactionOrHideAFailedPart() {
    db.sql.execute("CREATE TABLE entries (number int)");
    for (Transactions transactions :
        List.of(db.transactions, SpringTransactions.of(db.pool, manager))) {
      List<Transactions.Work<SQLException>> failures = List.of(
          Connection::commit,
          connection -> connection.setAutoCommit(true),
          connection -> assertThatThrownBy(() -> Database.execute(connection, "SELECT 1 / 0")),
          connection -> assertThatThrownBy(() -> transactions.run(inner -> {
            throw new ArithmeticException();
          })));
      AtomicBoolean told = new AtomicBoolean();

      for (Transactions.Work<SQLException> failure : failures) {
        assertThatThrownBy(() -> transactions.run(connection -> {
              Database.execute(connection, "INSERT INTO entries VALUES (1)");
              transactions.afterCommit(() -> told.set(true));
              failure.run(connection);
            }))
            .hasMessageFindingMatch("is not allowed here|rolled back");
      }

      assertThat(db.count("entries")).isZero();
      assertThat(told).isFalse();
      assertThatThrownBy(transactions::connection).hasMessageContaining("no transaction");
    }
  }

  @Test
  void theOutboxJoinsSpringsTransactionAndNoOther() {
    Watcher watcher = Watcher.on(stage);
    Steps steps = underSpring(manager).publisher(Steps.class);
    Runnable refused = () -> assertThatThrownBy(() -> steps.take(new Step("a", 0)))
        .hasMessageContaining("no transaction");
    JdbcTransactionManager elsewhere = new JdbcTransactionManager(Database.on(stage).pool);
    CompletableFuture<Void> ended = new CompletableFuture<>();
    CompletableFuture<Void> refusedAfterwards = ended.thenRun(refused);

    refused.run();
    new TransactionTemplate(elsewhere).executeWithoutResult(status -> {
      db.count("tidings_outbox"); // Spring now holds a connection, though in no transaction.
      refused.run();
    });
    template.executeWithoutResult(status -> {
      steps.take(new Step("a", 1));
      status.setRollbackOnly();
    });
    template.executeWithoutResult(status -> steps.take(new Step("a", 2)));
    template.executeWithoutResult(status -> {
      TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
        @Override
        public void afterCommit() {
          refused.run();
          TransactionTemplate anew = new TransactionTemplate(manager);
          anew.setPropagationBehavior(TransactionTemplate.PROPAGATION_REQUIRES_NEW);
          anew.executeWithoutResult(inner -> steps.take(new Step("a", 3)));
          refused.run();
        }

        @Override
        public void afterCompletion(int outcome) {
          ended.complete(null);
        }
      });
    });

    refusedAfterwards.join();
    watcher.await(new Step("a", 2), new Step("a", 3));
    assertThatThrownBy(() -> underSpring(elsewhere)).hasMessageContaining("does not govern");
  }

  @Subscriber(group = "chain", inbox = true)
  final class Chain {
    final Steps steps;

    Chain(Steps steps) {
      this.steps = steps;
    }

    @Subscribe(where = "number = 1")
    void on(Step step, Delivery delivery) {
      db.sql.update("INSERT INTO entries VALUES (?)", delivery.attempt());
      template.executeWithoutResult(status -> steps.take(new Step("a", 10 * delivery.attempt())));
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("not yet");
      }
    }
  }

  @Test
  void springCodeAndTheOutboxJoinTheInboxsTransaction() {
    db.sql.execute("CREATE TABLE entries (number int)");
    Watcher watcher = Watcher.on(stage);
    Tidings bus = underSpring(manager);
    bus.subscribe(new Chain(bus.publisher(Steps.class)));

    bus.topic("jdbc.step", Step.class).publish(new Step("a", 1));

    watcher.await(new Step("a", 1), new Step("a", 20));
    assertThat(db.sql.queryForList("SELECT number FROM entries", Integer.class)).containsExactly(2);
  }
}
