package dev.tidings.conformance.jdbc;

import dev.tidings.Delivery;
import dev.tidings.Extension;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Tidings;
import dev.tidings.jdbc.JdbcInbox;
import dev.tidings.jdbc.JdbcOutbox;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Random;
import org.slf4j.LoggerFactory;

/**
 * The service that {@link KillTest} kills. It places orders through the outbox, and bills them
 * through the inbox. An order with a negative number is published and then rolled back.
 */
final class Shop {
  static final String DUPLICATE = "the inbox met a duplicate";
  static final String ROLLED_BACK = "rolled an order back";
  private static final int CLERKS = 2;

  private Shop() {}

  @Subscriber(group = "billing", inbox = true, concurrency = 4)
  static final class Billing implements Extension {
    private static final ThreadLocal<Boolean> RAN = new ThreadLocal<>();
    private final Database db;

    Billing(Database db) {
      this.db = db;
    }

    @Subscribe
    void on(Step order, Delivery delivery) throws SQLException {
      RAN.set(true);
      insert(db.transactions.connection(), "bills", order.number());
      if (order.number() % 500 == 0 && delivery.attempt() == 1) {
        throw new IllegalStateException("a planned failure after billing");
      }
    }

    @Override
    public void handle(HandlerCall call, Invocation handler) throws Throwable {
      RAN.set(false);
      handler.proceed();
      if (!RAN.get()) {
        System.out.println(DUPLICATE);
      }
    }
  }

  /** Takes the broker's URL, the channel's address, the database's URL, the orders and a seed. */
  public static void main(String[] args) throws InterruptedException {
    Database db = new Database(args[2]);
    int orders = Integer.parseInt(args[3]);
    long seed = Long.parseLong(args[4]);
    Billing billing = new Billing(db);
    Tidings bus = Tidings.builder()
        .url(args[0])
        .service("shop")
        .set("channels.jdbc.address", args[1])
        .set("retry.delays", "50ms,50ms")
        .extension(billing)
        .extension(new JdbcOutbox(db.transactions))
        .extension(new JdbcInbox(db.transactions))
        .connect();
    bus.subscribe(billing);
    Steps steps = bus.publisher(Steps.class);
    for (int i = 1; i <= CLERKS; i++) {
      int clerk = i;
      new Thread(() -> placeAll(db, steps, clerk, orders, new Random(seed + clerk))).start();
    }
    Thread.currentThread().join();
  }

  private static void placeAll(Database db, Steps steps, int clerk, int orders, Random random) {
    int next = db.sql.queryForObject(
        "SELECT coalesce(max(number) + ?, ?) FROM orders WHERE number % ? = ?",
        Integer.class, CLERKS, clerk, CLERKS, clerk % CLERKS);
    for (int number = next; number <= orders; number += CLERKS) {
      if (random.nextInt(10) == 0) {
        place(db, steps, -number);
      }
      place(db, steps, number);
    }
  }

  private static void place(Database db, Steps steps, int number) {
    try {
      db.transactions.run(connection -> {
        insert(connection, "orders", number);
        steps.take(new Step("order " + number, number));
        if (number < 0) {
          throw new ArithmeticException(ROLLED_BACK);
        }
      });
    } catch (ArithmeticException planned) {
      System.out.println(ROLLED_BACK);
    } catch (SQLException e) {
      // The last commit of the process before may land after this one has looked where to go on.
      LoggerFactory.getLogger(Shop.class).warn("Order {} was not placed", number, e);
    }
  }

  private static void insert(Connection connection, String table, int number) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " VALUES (?)")) {
      insert.setInt(1, number);
      insert.executeUpdate();
    }
  }
}
