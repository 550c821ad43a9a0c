package dev.tidings.conformance.upgrade;

import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The patterns that a group keeps receiving, even if no running instance handles them. */
final class Patterns implements Format {
  @Override
  public String name() {
    return "A group's patterns";
  }

  @Override
  public List<String> store(Environment environment) {
    try (Tidings bus = connect(environment)) {
      bus.group("plain", "patterns").create("patterns.handled", "patterns.unhandled.#");
    }
    return List.of("patterns.handled: handled", "patterns.unhandled.eu: unclaimed");
  }

  @Override
  public List<String> open(Environment environment) {
    Queue<String> found = new ConcurrentLinkedQueue<>();
    try (Tidings bus = connect(environment)) {
      Subscription subscription = bus.topic("patterns.handled", Item.class)
          .subscribeWithDelivery("plain", (item, it) -> found.add(it.topic() + ": handled"));
      for (String word : List.of("other", "unhandled.eu", "handled")) {
        Item.publish(bus, "patterns." + word, 0, 1);
      }
      Environment.await(
          "one is handled and one parked",
          () -> !found.isEmpty() && subscription.counts().deadLettered() > 0);
      subscription.close();
      bus.group("plain", "patterns")
          .deadLetters()
          .forEach(letter -> found.add(letter.topic() + ": " + letter.cause()));
    }
    return List.copyOf(found);
  }

  private static Tidings connect(Environment environment) {
    return environment.bus().set("retry.delays", "none").connect();
  }
}
