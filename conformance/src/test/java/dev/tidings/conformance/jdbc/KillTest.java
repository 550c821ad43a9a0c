package dev.tidings.conformance.jdbc;

import static dev.tidings.conformance.stage.Stage.eventually;
import static dev.tidings.conformance.stage.Stage.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.GroupQueue;
import dev.tidings.conformance.stage.OnBothBrokers;
import dev.tidings.conformance.stage.Stage;
import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import java.time.Duration;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;

/** Kills a {@link Shop} at work. The system properties orders, kills and seed make a longer run. */
class KillTest {
  private static final int ORDERS = Integer.getInteger("orders", 1000);
  private static final int KILLS = Integer.getInteger("kills", 1);
  private static final long SEED = Long.getLong("seed", 1);

  @OnBothBrokers
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void eachCommittedOrderIsBilledOnceAndNoOther(Stage stage) {
    Database db = Database.on(stage);
    db.sql.execute("CREATE TABLE orders (number int PRIMARY KEY); CREATE TABLE bills (number int)");
    Queue<String> lines = new ConcurrentLinkedQueue<>();
    ChildJvm shop = ChildJvm.of(Shop.class)
        .options("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
        .args(stage.broker().url(), stage.channel(), db.url, "" + ORDERS, "" + SEED)
        .onLine(lines::add);
    Random random = new Random(SEED);
    int stretch = ORDERS * 4 / 5 / KILLS;

    for (int kill = 0; kill < KILLS; kill++) {
      long moment =
          Math.max(db.count("bills"), kill * (long) stretch) + 1 + random.nextInt(stretch);
      try (ChildProcess service = shop.start()) {
        awaitBills(db, service, moment);
        service.kill();
      }
      assertThat(db.count("bills"))
          .as("the kill came in the middle of the work")
          .isLessThan(ORDERS);
    }
    GroupQueue billing =
        stage.closeLater(Database.builder(stage).connect()).group("billing", "jdbc");
    try (ChildProcess service = shop.start()) {
      awaitBills(db, service, ORDERS);
      db.awaitEmptyOutbox();
      eventually(() -> assertThat(billing.status().orElseThrow().backlog()).isZero());
      service.terminate();
      service.awaitExit();
    }

    long rolledBack = lines.stream().filter(Shop.ROLLED_BACK::equals).count();
    assertThat(rolledBack).isPositive();
    assertThat(db.count("orders")).isEqualTo(ORDERS);
    assertThat(db.count("bills")).isEqualTo(ORDERS);
    assertThat(db.count("(TABLE orders EXCEPT TABLE bills) unbilled")).isZero();
    assertThat(billing.deadLetters().count()).isZero();
    System.out.printf(
        "%s: %d orders billed once each, %d rolled back, %d kills, %d duplicates absorbed%n",
        stage.kind(),
        ORDERS,
        rolledBack,
        KILLS,
        lines.stream().filter(Shop.DUPLICATE::equals).count());
  }

  /** Waits for as long as there is progress. */
  private static void awaitBills(Database db, ChildProcess service, long wanted) {
    for (long billed = db.count("bills"); billed < wanted; ) {
      long before = billed;
      billed = patiently()
          .atMost(Duration.ofMinutes(3))
          .pollDelay(Duration.ofMillis(Math.min(500, (wanted - before) / 10)))
          .failFast(() -> assertThat(service.isAlive()).as(service::output).isTrue())
          .until(() -> db.count("bills"), now -> now > before);
    }
  }
}
