package dev.tidings.examples.moving;

import static dev.tidings.examples.Demo.waitUntil;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import java.util.Map;

/**
 * Moves from the broker that {@code TIDINGS_BROKER_URL} names to another, by settings and restarts
 * alone. As in a rolling deploy, each new instance starts before the old one stops.
 */
public final class Main {
  private final Services services = new Services();
  private Services.Instance subscriber = services.startSubscriber(Map.of());
  private Services.Instance publisher = services.startPublisher(Map.of());

  private Main() {}

  /** Takes the URL of the new broker, such as {@code amqp://localhost}. */
  public static void main(String[] args) throws InterruptedException {
    if (args.length != 1) {
      System.err.println(
          "Give the URL of a running RabbitMQ: scripts/demo moving amqp://localhost");
      System.exit(2);
    }
    // Reaching both first keeps a wrong URL from stopping the move half-way.
    Tidings.builder().url(args[0]).set("connect.timeout", "10s").connect().close();
    try (Tidings operator = Tidings.connect()) {
      new Main().move(args[0], operator.group("gate", "ticket"));
    }
  }

  private void move(String next, GroupQueue onOldBroker) throws InterruptedException {
    try {
      observe("1. Both services use the old broker.");

      restartSubscriber(
          Map.of("brokers.next.url", next, "channels.ticket.consume-from", "main,next"));
      observe("2. The subscriber consumes from both.");

      restartPublisher(Map.of("brokers.next.url", next, "channels.ticket.publish-to", "next"));
      observe("3. The publisher sends to the new broker.");

      waitUntil(() -> onOldBroker.status().orElseThrow().drained());
      observe("4. The group is drained on the old broker.");

      restartSubscriber(Map.of("broker.url", next));
      restartPublisher(Map.of("broker.url", next));
      onOldBroker.delete(false);
      observe("5. Both know only the new broker, and the old group is deleted.");

      publisher.close();
      waitUntil(() -> services.handledUpTo(services.issued()));
      System.out.println("Every ticket from 1 to " + services.issued() + " was handled.");
    } finally {
      publisher.close();
      subscriber.close();
    }
  }

  private void restartSubscriber(Map<String, String> settings) {
    Services.Instance old = subscriber;
    subscriber = services.startSubscriber(settings);
    old.close();
  }

  private void restartPublisher(Map<String, String> settings) {
    Services.Instance old = publisher;
    publisher = services.startPublisher(settings);
    old.close();
  }

  /** Lets twenty more tickets through, and sees that none so far is missing. */
  private void observe(String step) throws InterruptedException {
    int number = services.issued() + 20;
    waitUntil(() -> services.handledUpTo(number));
    System.out.println(step + " Tickets 1 to " + number + " are handled.");
  }
}
