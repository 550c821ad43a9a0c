package dev.tidings.conformance.upgrade;

import dev.tidings.DeadLetters;
import dev.tidings.Delivery;
import dev.tidings.GroupQueue;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Dead letters of one of two handlers. Each must read as it did, and a redrive must run that
 * handler alone.
 */
final class ParkedMessages implements Format {
  private static final String TOPIC = "parked.item";
  private static final int COUNT = 50;

  @Subscriber(group = "plain")
  record Handlers(boolean failing, Queue<String> calls) {
    @Subscribe(topic = TOPIC)
    void first(Item item, Delivery delivery) {
      calls.add("first handler, " + item.describe(delivery));
    }

    @Subscribe(topic = TOPIC)
    void second(Item item, Delivery delivery) throws IOException {
      if (failing) {
        throw new IOException("planned for " + item.number());
      }
      calls.add("attempt " + delivery.attempt() + ", " + item.describe(delivery));
    }
  }

  @Override
  public String name() {
    return "Dead letters";
  }

  @Override
  public List<String> store(Environment environment) {
    try (Tidings bus = connect(environment)) {
      Subscription subscription = bus.subscribe(new Handlers(true, new ConcurrentLinkedQueue<>()));
      List<String> published = Item.publish(bus, TOPIC, 0, COUNT);
      Environment.await("each is parked", () -> subscription.counts().deadLettered() >= COUNT);
      subscription.close();
      List<String> expected = describe(group(bus).deadLetters());
      published.forEach(line -> expected.add("attempt 1, " + line));
      return expected.stream().sorted().toList();
    }
  }

  @Override
  public List<String> open(Environment environment) {
    try (Tidings bus = connect(environment)) {
      List<String> found = describe(group(bus).deadLetters());
      Queue<String> calls = new ConcurrentLinkedQueue<>();
      Subscription subscription = bus.subscribe(new Handlers(false, calls));
      long redriven = group(bus).deadLetters().redrive();
      Environment.await("the redriven are handled", () -> calls.size() >= redriven);
      subscription.close();
      Environment.awaitEmpty(group(bus));
      found.addAll(calls);
      return found.stream().sorted().toList();
    }
  }

  private static List<String> describe(DeadLetters letters) {
    List<String> lines = new ArrayList<>();
    letters.forEach(letter -> lines.add(Stream.of(
            letter.id(),
            letter.topic(),
            letter.type(),
            letter.version(),
            letter.source(),
            letter.time(),
            new TreeMap<>(letter.headers()),
            Arrays.hashCode(letter.body()),
            letter.cause(),
            letter.reason(),
            letter.handler(),
            Objects.hashCode(letter.stackTrace()),
            letter.attempts(),
            letter.failedAt())
        .map(String::valueOf)
        .collect(Collectors.joining(", "))));
    return lines;
  }

  private static GroupQueue group(Tidings bus) {
    return bus.group("plain", "parked");
  }

  private static Tidings connect(Environment environment) {
    return environment.bus().set("retry.delays", "100ms").connect();
  }
}
