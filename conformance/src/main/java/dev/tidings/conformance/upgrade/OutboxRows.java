package dev.tidings.conformance.upgrade;

import dev.tidings.Publish;
import dev.tidings.PublishOptions;
import dev.tidings.Publisher;
import dev.tidings.Receipt;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.jdbc.JdbcOutbox;
import dev.tidings.jdbc.Transactions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Rows that no relay has sent. They must reach the broker whole, and in the order of each key. */
final class OutboxRows implements Format {
  private static final String TOPIC = "outbox.item";
  private static final int COUNT = 200;

  @Publisher(outbox = true)
  interface Items {
    @Publish(topic = TOPIC)
    Receipt send(Item item, PublishOptions options);
  }

  @Override
  public String name() {
    return "Outbox rows";
  }

  @Override
  public List<String> store(Environment environment) throws SQLException {
    Transactions transactions = environment.transactions();
    Tidings bus = environment.bus().extension(new JdbcOutbox(transactions)).connect();
    bus.group("plain", "outbox").create(TOPIC);
    Items items = bus.publisher(Items.class);
    List<String> expected = new ArrayList<>();
    transactions.run(connection -> {
      for (int number = 0; number < COUNT; number++) {
        Item item = Item.of(number);
        expected.add(item.describe(items.send(item, item.options())));
      }
      // The relay is gone before the rows are committed.
      bus.close();
    });
    if (rows(transactions) != COUNT) {
      throw new IllegalStateException("The rows did not stay in the outbox");
    }
    return Item.byKey(expected);
  }

  @Override
  public List<String> open(Environment environment) {
    Transactions transactions = environment.transactions();
    Queue<String> found = new ConcurrentLinkedQueue<>();
    try (Tidings bus = environment.bus().extension(new JdbcOutbox(transactions)).connect()) {
      Subscription subscription = bus.topic(TOPIC, Item.class)
          .subscribeWithDelivery("plain", (item, delivery) -> found.add(item.describe(delivery)));
      Environment.await(
          "the rows are sent", () -> found.size() >= COUNT && rows(transactions) == 0);
      subscription.close();
      Environment.awaitEmpty(bus.group("plain", "outbox"));
    }
    return Item.byKey(found);
  }

  private static int rows(Transactions transactions) throws SQLException {
    try (Connection connection = transactions.dataSource().getConnection();
        Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM tidings_outbox")) {
      count.next();
      return count.getInt(1);
    }
  }
}
