package dev.tidings.conformance.jdbc;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.DeadLetter;
import dev.tidings.Delivery;
import dev.tidings.PublishOptions;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.stage.Foreigner;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

class InboxTest {
  /** Writes a row for each step, and then does what the test says. */
  @Subscriber(group = "ledger", inbox = true, concurrency = 2)
  static class Ledger {
    final Database db;
    volatile Topic.DeliveryHandler<Step> then = (step, delivery) -> {};

    Ledger(Database db) {
      this.db = db;
      db.sql.execute("CREATE TABLE IF NOT EXISTS entries (number int)");
    }

    @Subscribe
    void on(Step step, Delivery delivery) throws Exception {
      try (Connection connection = db.transactions.connection()) {
        Database.execute(connection, "INSERT INTO entries VALUES (" + step.number() + ")");
      }
      then.handle(step, delivery);
    }

    List<Integer> entries() {
      return db.sql.queryForList("SELECT number FROM entries ORDER BY 1", Integer.class);
    }
  }

  @Subscriber(group = "ledger", inbox = true, concurrency = 2)
  static final class SameGroup extends Ledger {
    SameGroup(Database db) {
      super(db);
    }
  }

  @Subscriber(group = "audit", inbox = true)
  static final class OtherGroup extends Ledger {
    OtherGroup(Database db) {
      super(db);
    }

    @Override
    @Subscribe(name = "Ledger.on(Step)")
    void on(Step step, Delivery delivery) throws Exception {
      super.on(step, delivery);
    }
  }

  /** The tests take turns with the groups, whose names an annotation fixes. */
  private static Database database(Stage stage) {
    Tidings operator = stage.closeLater(Database.builder(stage).connect());
    stage.closeLater(() -> Stream.of("ledger", "audit")
        .map(group -> operator.group(group, "jdbc"))
        .filter(group -> group.status().isPresent())
        .forEach(group -> group.delete(true)));
    return Database.on(stage);
  }

  private static void publish(Tidings bus, int number, String id) {
    bus.topic("jdbc.step", Step.class).publish(new Step("k", number), PublishOptions.id(id));
  }

  /** Sends as another producer would, with any time or none. */
  private static void send(Stage stage, Foreigner from, int number, Instant time) throws Exception {
    Map<String, Object> headers = from.event("jdbc.step", "jdbc.step", "1.0");
    headers.put(from.prefix() + "id", "id" + number);
    if (time != null) {
      headers.put(from.prefix() + "time", time.toString());
    }
    String body = "{\"key\":\"k\",\"number\":" + number + "}";
    from.send(stage.channel(), "jdbc.step", Foreigner.Raw.of(headers, body));
  }

  private static void awaitCounts(Subscription subscription, long handled, long deadLettered) {
    eventually(() -> assertThat(
            List.of(subscription.counts().handled(), subscription.counts().deadLettered()))
        .containsExactly(handled, deadLettered));
  }

  @OnBothBrokers
  void aMessageIsKnownByGroupHandlerSourceAndId(Stage stage) {
    Database db = database(stage);
    Ledger ledger = new Ledger(db);
    Tidings bus = db.withInbox(stage);
    bus.subscribe(ledger, new SameGroup(db), new OtherGroup(db));
    String id = "a\0" + new Random(1).ints(1000).boxed().toList();

    publish(bus, 1, id);
    publish(bus, 1, id);
    publish(stage.closeLater(Database.builder(stage, "service=other").connect()), 2, id);
    publish(bus, 3, "another");

    eventually(() -> assertThat(ledger.entries()).contains(3));
    eventually(() -> assertThat(db.count("tidings_inbox")).isEqualTo(9));
    bus.close();
    assertThat(ledger.entries()).containsExactly(1, 1, 1, 2, 2, 2, 3, 3, 3);
  }

  @OnBothBrokers
  void aRacingDuplicateWaitsAndRunsOnlyIfTheFirstFails(Stage stage) {
    Database db = database(stage);
    Ledger ledger = new Ledger(db);
    Tidings bus = db.withInbox(stage, "retry.delays=none");
    Subscription subscription = bus.subscribe(ledger);
    // Lets the window open, so that two messages can run at once.
    publish(bus, 0, "first");
    awaitCounts(subscription, 1, 0);

    for (int number = 1; number <= 2; number++) {
      AtomicBoolean first = new AtomicBoolean(true);
      ledger.then = (step, delivery) -> {
        if (first.getAndSet(false)) {
          String blocked = "SELECT count(*) FROM pg_locks WHERE NOT granted"
              + " AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
          Connection own = db.transactions.connection();
          patiently().until(() -> {
            try (Statement query = own.createStatement();
                ResultSet result = query.executeQuery(blocked)) {
              return result.next() && result.getInt(1) > 0;
            }
          });
          if (step.number() == 2) {
            throw new IllegalStateException("the first copy fails");
          }
        }
      };
      publish(bus, number, "id" + number);
      publish(bus, number, "id" + number);
      awaitCounts(subscription, 2 + number, number - 1);
    }

    assertThat(ledger.entries()).containsExactly(0, 1, 2);
  }

  @OnBothBrokers
  void aFailedAttemptLeavesNothingEvenIfItsErrorWasSwallowed(Stage stage) {
    Database db = database(stage);
    Ledger ledger = new Ledger(db);
    AtomicInteger attempts = new AtomicInteger();
    ledger.then = (step, delivery) -> {
      attempts.set(delivery.attempt());
      if (delivery.attempt() == 1) {
        throw new IllegalStateException("not yet");
      } else if (delivery.attempt() == 2) {
        assertThatThrownBy(() -> Database.execute(db.transactions.connection(), "SELECT 1 / 0"));
      }
    };
    Tidings bus = db.withInbox(stage);
    Subscription subscription = bus.subscribe(ledger);

    publish(bus, 1, "id");

    awaitCounts(subscription, 1, 0);
    assertThat(attempts).hasValue(3);
    assertThat(ledger.entries()).containsExactly(1);
  }

  @OnBothBrokers
  void whatWasForgottenIsParkedEvenOnceTheMemoryIsLonger(Stage stage) throws Exception {
    Database db = database(stage);
    Ledger ledger = new Ledger(db);
    Foreigner foreigner = stage.foreigner();
    Instant time = Instant.now().minus(Duration.ofDays(2));
    Instant ahead = Instant.now().plus(Duration.ofHours(1));
    try (Tidings first = db.withInbox(stage)) {
      Subscription subscription = first.subscribe(ledger);
      send(stage, foreigner, 1, time);
      awaitCounts(subscription, 1, 0);
    }
    // A day passes, and another service's group has an old row.
    db.sql.update("UPDATE tidings_inbox SET dated = dated - interval '1 day'");
    db.sql.update(
        "INSERT INTO tidings_inbox VALUES ('theirs', ?, '2000-01-01')", UUID.randomUUID());
    try (Tidings brief = db.withInbox(stage, "inbox.memory=1s")) {
      Subscription subscription = brief.subscribe(ledger);
      send(stage, foreigner, 2, null);
      send(stage, foreigner, 3, ahead);
      send(stage, foreigner, 4, Instant.now().minusSeconds(60));
      awaitCounts(subscription, 2, 1);
      eventually(() -> assertThat(db.count("tidings_inbox_horizon WHERE group_name = 'ledger'"))
          .isOne());
    }
    assertThat(db.count("tidings_inbox"))
        .as("no time, a time ahead, and theirs")
        .isEqualTo(3);

    Tidings longer = db.withInbox(stage, "inbox.memory=30d");
    Subscription after = longer.subscribe(ledger);
    send(stage, foreigner, 1, time);
    send(stage, foreigner, 2, null);
    send(stage, foreigner, 3, ahead);
    send(stage, foreigner, 5, Instant.now());

    awaitCounts(after, 3, 1);
    assertThat(ledger.entries()).containsExactly(1, 2, 3, 5);
    List<DeadLetter> letters = new ArrayList<>();
    longer.group("ledger", "jdbc").deadLetters().forEach(letters::add);
    assertThat(letters).extracting(DeadLetter::id).containsExactly("id4", "id1");
    assertThat(letters).allSatisfy(letter -> assertThat(letter.reason()).contains("inbox.memory"));
  }

  @OnBothBrokers
  void aReplayIsDeduplicatedUnlessItAsksNotToBe(Stage stage) {
    Database db = database(stage);
    Ledger ledger = new Ledger(db);
    Tidings bus = db.withInbox(stage, "channels.jdbc.history=1d");
    Subscription subscription = bus.subscribe(ledger);
    publish(bus, 1, "id");
    awaitCounts(subscription, 1, 0);

    bus.replay("jdbc.#").run(ledger);
    bus.replay("jdbc.#").into("ledger");
    awaitCounts(subscription, 2, 0);
    assertThat(ledger.entries()).containsExactly(1);

    bus.replay("jdbc.#").again().run(ledger);
    bus.replay("jdbc.#").again().into("ledger");
    awaitCounts(subscription, 3, 0);
    assertThat(ledger.entries()).containsExactly(1, 1, 1);
  }
}
