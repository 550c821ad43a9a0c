package dev.tidings.conformance.upgrade;

import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.jdbc.JdbcInbox;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The messages that a handler has applied. When they come again among others, only those others
 * run.
 */
final class InboxRows implements Format {
  private static final String TOPIC = "inbox.item";
  private static final int COUNT = 50;

  @Subscriber(group = "plain", inbox = true)
  record Handlers(Queue<String> calls) {
    @Subscribe(topic = TOPIC, name = "named")
    void named(Item item) {
      calls.add("named " + item.number());
    }

    @Subscribe(topic = TOPIC)
    void unnamed(Item item) {
      calls.add("unnamed " + item.number());
    }
  }

  @Override
  public String name() {
    return "Inbox rows";
  }

  @Override
  public List<String> store(Environment environment) {
    publishAndHandle(environment, COUNT / 2);
    return IntStream.range(COUNT / 2, COUNT)
        .boxed()
        .flatMap(number -> Stream.of("named " + number, "unnamed " + number))
        .sorted()
        .toList();
  }

  @Override
  public List<String> open(Environment environment) {
    return publishAndHandle(environment, COUNT);
  }

  private static List<String> publishAndHandle(Environment environment, int count) {
    Queue<String> calls = new ConcurrentLinkedQueue<>();
    try (Tidings bus =
        environment.bus().extension(new JdbcInbox(environment.transactions())).connect()) {
      Subscription subscription = bus.subscribe(new Handlers(calls));
      Item.publish(bus, TOPIC, 0, count);
      Environment.await(
          "both handlers are done", () -> subscription.counts().handled() >= 2L * count);
      subscription.close();
      Environment.awaitEmpty(bus.group("plain", "inbox"));
    }
    return calls.stream().sorted().toList();
  }
}
