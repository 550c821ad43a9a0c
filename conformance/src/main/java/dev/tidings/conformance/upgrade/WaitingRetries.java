package dev.tidings.conformance.upgrade;

import static java.util.Objects.requireNonNull;

import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Retries for one of two handlers. Each must run that handler alone, as its second attempt, and not
 * before its time.
 */
final class WaitingRetries implements Format {
  private static final String TOPIC = "retries.item";
  private static final int COUNT = 50;
  private static final Duration DELAY = Duration.ofSeconds(10);

  // The handlers have no names, so a retry knows them by those that Tidings makes up.
  @Subscriber(group = "plain")
  record Handlers(boolean failing, Queue<String> calls) {
    @Subscribe(topic = TOPIC)
    void first(Item item, Delivery delivery) {
      calls.add("first handler, " + item.describe(delivery));
    }

    @Subscribe(topic = TOPIC)
    void second(Item item, Delivery delivery) throws IOException {
      if (failing) {
        throw new IOException("planned");
      }
      boolean early = Instant.now().isBefore(requireNonNull(delivery.time()).plus(DELAY));
      calls.add((early ? "early " : "") + "attempt " + delivery.attempt() + ", "
          + item.describe(delivery));
    }
  }

  @Override
  public String name() {
    return "Waiting retries";
  }

  @Override
  public List<String> store(Environment environment) {
    try (Tidings bus = connect(environment)) {
      Subscription subscription = bus.subscribe(new Handlers(true, new ConcurrentLinkedQueue<>()));
      List<String> published = Item.publish(bus, TOPIC, 0, COUNT);
      Environment.await("each waits for a retry", () -> subscription.counts().retried() >= COUNT);
      return published.stream().map(line -> "attempt 2, " + line).sorted().toList();
    }
  }

  @Override
  public List<String> open(Environment environment) {
    Queue<String> found = new ConcurrentLinkedQueue<>();
    try (Tidings bus = connect(environment)) {
      Subscription subscription = bus.subscribe(new Handlers(false, found));
      Environment.await("the retries are handled", () -> found.size() >= COUNT);
      subscription.close();
      Environment.awaitEmpty(bus.group("plain", "retries"));
    }
    return found.stream().sorted().toList();
  }

  private static Tidings connect(Environment environment) {
    return environment.bus().set("retry.delays", DELAY.toSeconds() + "s").connect();
  }
}
