package dev.tidings.conformance.jdbc;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.Delivery;
import dev.tidings.Health;
import dev.tidings.InvalidMessageException;
import dev.tidings.PublishOptions;
import dev.tidings.Receipt;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.tck.rig.FaultProxy;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutboxTest {
  @OnBothBrokers
  void publishesIfAndOnlyIfTheTransactionCommits(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    Steps steps = db.withOutbox(stage).publisher(Steps.class);

    assertThatThrownBy(() -> steps.take(new Step("a", 1)))
        .isInstanceOf(TidingsException.class)
        .hasMessageContaining("no transaction");
    assertThatThrownBy(() -> db.transactions.run(connection -> {
          steps.take(new Step("a", 2));
          throw new ArithmeticException();
        }))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> db.transactions.run(connection -> steps.take(new Step("", 3))))
        .isInstanceOf(InvalidMessageException.class);
    List<Receipt> receipts = new ArrayList<>();
    db.transactions.run(connection -> receipts.add(steps.take(new Step("a", 4))));

    watcher.await(new Step("a", 4));
    Delivery delivery = watcher.deliveries.element();
    assertThat(new Receipt(delivery.id(), delivery.topic(), delivery.time()))
        .isEqualTo(receipts.get(0));
    assertThat(List.of(delivery.source(), delivery.type(), delivery.version()))
        .containsExactly("tests", "jdbc.step", "1.0");
    db.awaitEmptyOutbox();
  }

  @OnBothBrokers
  void anyTextTravelsUnchanged(Stage stage) throws Exception {
    String odd = "a\0'b\\u0000 é😀";
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    Tidings bus = db.withOutbox(stage);
    Queue<String> notes = new ConcurrentLinkedQueue<>();
    bus.topic("jdbc.note", String.class).subscribe("notes-" + stage.channel(), notes::add);
    Steps steps = bus.publisher(Steps.class);
    Step step = new Step(odd + new Random(1).ints(2000).boxed().toList(), 1);
    String large = odd.repeat(300_000);

    db.transactions.run(connection -> {
      steps.take(step, PublishOptions.id(odd).withHeader(odd, odd));
      steps.note("", PublishOptions.NONE);
      steps.note(large, PublishOptions.NONE);
      steps.note(odd, PublishOptions.NONE);
    });

    watcher.await(step);
    assertThat(watcher.deliveries.element().id()).isEqualTo(odd);
    assertThat(watcher.deliveries.element().headers()).isEqualTo(Map.of(odd, odd));
    eventually(() -> assertThat(notes.size()).isEqualTo(3));
    assertThat(List.copyOf(notes).equals(List.of("", large, odd))).isTrue();
  }

  @OnBothBrokers
  void aTransactionThatCommitsLateIsNotPassedOver(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    Steps slow = db.withOutbox(stage).publisher(Steps.class);
    Database other = stage.closeLater(new Database(db.url));
    Steps quick = other.withOutbox(stage).publisher(Steps.class);

    db.transactions.run(first -> {
      slow.take(new Step("slow", 1));
      other.transactions.run(second -> quick.take(new Step("quick", 1)));
      watcher.await(new Step("quick", 1));
    });

    watcher.await(new Step("quick", 1), new Step("slow", 1));
  }

  @OnBothBrokers
  void severalRelaysKeepEachKeyInOrder(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    List<Steps> instances = Stream.generate(() -> db.withOutbox(stage).publisher(Steps.class))
        .limit(3)
        .toList();

    IntStream.range(0, 4).parallel().forEach(writer -> {
      Random random = new Random(writer);
      for (int i = 0; i < 40; i++) {
        int round = i;
        List<Step> some = IntStream.range(0, 10)
            .mapToObj(n -> new Step(writer + "/" + n / 2, round * 2 + n % 2))
            .toList();
        try {
          db.transactions.run(connection -> instances.get(random.nextInt(3)).takeAll(some));
        } catch (SQLException e) {
          throw new AssertionError(e);
        }
      }
    });

    db.awaitEmptyOutbox();
    eventually(() -> assertThat(Set.copyOf(watcher.steps).size()).isEqualTo(1600));
    assertThat(watcher.steps.stream().map(Step::key).distinct())
        .allSatisfy(key -> assertThat(watcher.numbers(key))
            .isEqualTo(IntStream.range(0, 80).boxed().toList()));
  }

  @OnBothBrokers
  void aRowThatCannotBeSentHoldsUpOnlyItsKey(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    Tidings bus = db.withOutbox(stage);
    Tidings standby = db.withOutbox(stage);
    Steps steps = bus.publisher(Steps.class);

    db.transactions.run(connection -> {
      steps.take(new Step("stuck", 1));
      Database.execute(connection, "UPDATE tidings_outbox SET envelope = '?' || envelope");
      // More than a batch waits behind it.
      steps.takeAll(IntStream.range(2, 1200).mapToObj(n -> new Step("stuck", n)).toList());
      steps.take(new Step("free", 1));
    });

    watcher.await(new Step("free", 1));
    eventually(() -> assertThat(List.of(outbox(bus), outbox(standby))).allSatisfy(part -> {
      assertThat(part.state()).isEqualTo(Health.State.DOWN);
      assertThat(part.detail()).contains("1 row(s)", "seq 1");
    }));
    db.transactions.run(connection -> steps.take(new Step("free", 2)));
    watcher.await(new Step("free", 1), new Step("free", 2));

    db.sql.update("DELETE FROM tidings_outbox WHERE seq > 3");
    db.sql.update("UPDATE tidings_outbox SET envelope = ltrim(envelope, '?'), retry_at = now()");
    eventually(() -> assertThat(watcher.numbers("stuck")).containsExactly(1, 2, 3));
    eventually(() -> assertThat(bus.health().up()).isTrue());
  }

  @OnBothBrokers
  void aChannelThatTheBrokerRefusesHoldsUpNoOther(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    String taken = stage.channel() + "taken";
    stage.foreigner().createPointToPoint(taken);
    Tidings bus = db.withOutbox(stage, "channels.jdbcelsewhere.address=" + taken);
    Steps steps = bus.publisher(Steps.class);

    db.transactions.run(connection -> {
      steps.elsewhere(
          IntStream.range(0, 1500).mapToObj(n -> new Step("k" + n, 1)).toList());
      steps.take(new Step("k0", 2));
    });

    watcher.await(new Step("k0", 2));
    eventually(() -> assertThat(outbox(bus).detail()).contains("exists as another kind"));
    eventually(() -> assertThat(db.count("tidings_outbox")).isEqualTo(1500));
  }

  @OnBothBrokers
  void rowsOutliveABrokerOutage(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    FaultProxy proxy = stage.proxy();
    Tidings bus = db.withOutbox(stage, "broker.url=" + proxy.url(), "publish.timeout=1500ms");
    Steps steps = bus.publisher(Steps.class);
    db.transactions.run(connection -> steps.take(new Step("a", 0)));
    db.awaitEmptyOutbox();

    proxy.refuse();
    proxy.cut();
    for (int i = 1; i < 10; i++) {
      List<Step> both = List.of(new Step("a", i), new Step("b", i));
      db.transactions.run(connection -> steps.takeAll(both));
    }
    eventually(() -> assertThat(outbox(bus).state()).isEqualTo(Health.State.DOWN));
    assertThat(db.count("tidings_outbox")).isEqualTo(18);
    proxy.accept();

    db.awaitEmptyOutbox();
    eventually(() -> {
      assertThat(watcher.numbers("a").stream().distinct()).hasSize(10).isSorted();
      assertThat(watcher.numbers("b").stream().distinct()).hasSize(9).isSorted();
      assertThat(bus.health().up()).isTrue();
    });
  }

  @OnBothBrokers
  void aServiceRelaysOnlyItsOwnRowsAndFinishesThemOnClose(Stage stage) throws Exception {
    Database db = Database.on(stage);
    Watcher watcher = Watcher.on(stage);
    Tidings bus = db.withOutbox(stage);
    Steps steps = bus.publisher(Steps.class);

    db.transactions.run(connection -> {
      steps.take(new Step("theirs", 1));
      Database.execute(connection, "UPDATE tidings_outbox SET service = 'other'");
      steps.take(new Step("ours", 1));
    });
    bus.close();

    assertThat(db.sql.queryForList("SELECT service FROM tidings_outbox", String.class))
        .containsExactly("other");
    db.withOutbox(stage, "service=other");
    watcher.await(new Step("ours", 1), new Step("theirs", 1));
  }

  @Test
  void theRelayShowsAndSurvivesTroubleWithItsDatabase() throws Exception {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      Database db = Database.on(stage);
      Watcher watcher = Watcher.on(stage);
      Tidings bus = db.withOutbox(stage);

      db.sql.execute("ALTER TABLE tidings_outbox RENAME TO away");
      eventually(() -> assertThat(outbox(bus).detail()).contains("cannot use its database"));
      db.sql.execute("ALTER TABLE away RENAME TO tidings_outbox");
      db.transactions.run(connection -> bus.publisher(Steps.class).take(new Step("a", 1)));

      watcher.await(new Step("a", 1));
      eventually(() -> assertThat(bus.health().up()).isTrue());
    }
  }

  @Test
  void itIsIdleWhileNoCommittedRowWaits() throws Exception {
    try (Stage stage = new Stage(BrokerKind.ARTEMIS)) {
      Database db = Database.on(stage);
      JdbcOutbox outbox = new JdbcOutbox(db.transactions);
      Tidings bus = stage.closeLater(Database.builder(stage).extension(outbox).connect());

      db.transactions.run(connection -> {
        bus.publisher(Steps.class).take(new Step("a", 1));
        Database.execute(connection, "UPDATE tidings_outbox SET retry_at = 'infinity'");
        assertThat(outbox.isIdle()).isTrue();
      });
      assertThat(outbox.isIdle()).isFalse();
      db.sql.update("UPDATE tidings_outbox SET retry_at = NULL");
      patiently().until(outbox::isIdle);
    }
  }

  private static Health.Part outbox(Tidings bus) {
    return bus.health().connections().stream()
        .filter(part -> part.name().equals("outbox"))
        .findFirst()
        .orElseThrow();
  }
}
