package dev.tidings.conformance.jdbc;

import static dev.tidings.tck.support.BaseStage.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Health;
import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.Stage;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Another transaction holds a lock that the relay needs. */
class LockedOutboxTest {
  @AutoClose
  final Stage stage = new Stage(BrokerKind.ARTEMIS);

  final Database db = Database.on(stage);
  final Watcher watcher = Watcher.on(stage);

  private Connection hold(String statement) throws SQLException {
    Connection other = stage.closeLater(db.pool.getConnection());
    other.setAutoCommit(false);
    Database.execute(other, statement);
    return other;
  }

  private void publish(Tidings bus, Step... steps) throws SQLException {
    db.transactions.run(connection -> bus.publisher(Steps.class).takeAll(List.of(steps)));
  }

  private static void awaitOutbox(Tidings bus, Health.State state, String detail) {
    eventually(() -> assertThat(bus.health().connections()).anySatisfy(part -> {
      assertThat(part.name()).isEqualTo("outbox");
      assertThat(part.state()).isEqualTo(state);
      assertThat(part.detail()).contains(detail);
    }));
  }

  private Connection holdTheRelaysLock() throws Exception {
    byte[] name = "tests".getBytes(UTF_8);
    byte[] digest = MessageDigest.getInstance("SHA-256")
        .digest(
            ByteBuffer.allocate(4 + name.length).putInt(name.length).put(name).array());
    return hold("SELECT pg_advisory_xact_lock('tidings_outbox'::regclass::oid::int, "
        + ByteBuffer.wrap(digest).getInt(4) + ")");
  }

  @Test
  void aLockedRowIsSentOnceAndHoldsUpOnlyItsKey() throws Exception {
    Tidings bus = db.withOutbox(stage);
    Connection turn = holdTheRelaysLock();
    publish(bus, new Step("a", 1), new Step("b", 1));
    Connection row = hold("SELECT * FROM tidings_outbox WHERE seq = 1 FOR UPDATE");
    turn.rollback();

    awaitOutbox(bus, Health.State.STALLED, "1 row(s) of tidings_outbox have been sent");
    publish(bus, new Step("a", 2), new Step("b", 2));
    eventually(() -> assertThat(watcher.numbers("b")).containsExactly(1, 2));
    row.rollback();

    db.awaitEmptyOutbox();
    awaitOutbox(bus, Health.State.UP, "relaying");
    assertThat(watcher.numbers("a")).containsExactly(1, 2);
    assertThat(watcher.numbers("b")).containsExactly(1, 2);
  }

  @Test
  void anotherRelayThatRepeatsALockedRowStillEndsOnTheNewest() throws Exception {
    Tidings first = db.withOutbox(stage);
    Connection turn = holdTheRelaysLock();
    publish(first, new Step("a", 1), new Step("a", 2));
    Connection row = hold("SELECT * FROM tidings_outbox WHERE seq = 1 FOR UPDATE");
    turn.rollback();
    awaitOutbox(first, Health.State.STALLED, "have been sent");

    awaitOutbox(db.withOutbox(stage), Health.State.STALLED, "have been sent");
    row.rollback();

    db.awaitEmptyOutbox();
    eventually(() -> assertThat(watcher.numbers("a")).containsExactly(1, 2, 1, 2));
  }

  @Test
  void aRelaysLockThatIsKeptIsPassedOver() throws Exception {
    Tidings bus = db.withOutbox(stage);
    Connection turn = holdTheRelaysLock();

    publish(bus, new Step("a", 1), new Step("a", 2));

    watcher.await(new Step("a", 1), new Step("a", 2));
    awaitOutbox(bus, Health.State.STALLED, "keeps the relay's lock");
    turn.rollback();
    awaitOutbox(bus, Health.State.UP, "relaying");
  }

  @Test
  void aLockOnTheWholeTableShowsInHealth() throws Exception {
    Tidings bus = db.withOutbox(stage);

    Connection table = hold("LOCK TABLE tidings_outbox");

    awaitOutbox(bus, Health.State.DOWN, "lock timeout");
    table.rollback();
    awaitOutbox(bus, Health.State.UP, "relaying");
  }
}
