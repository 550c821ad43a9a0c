package dev.tidings.benchmarks.history;

import dev.tidings.Replay;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Keeps many messages, replays a range of them, and checks that exactly that range came, in order.
 */
public final class HistoryAtScale {
  private static final String PADDING = " " + "x".repeat(500);

  private HistoryAtScale() {}

  /** Takes the broker's name and the number of messages. It throws if the replay is not exact. */
  public static void main(String[] args) {
    BrokerKind kind = BrokerKind.valueOf(args[0].toUpperCase(Locale.ROOT));
    int count = Integer.parseInt(args[1]);
    try (TestBroker broker = kind.start();
        Tidings bus = Tidings.builder().url(broker.url()).connect()) {
      bus.history("scale").keep(Duration.ofDays(7));
      Topic<String> topic = bus.topic("scale.x", String.class);
      int first = count * 3 / 10;
      int end = count * 8 / 10;
      publish(topic, 0, first);
      Instant from = Instant.now();
      publish(topic, first, end);
      Instant to = Instant.now();
      publish(topic, end, count);
      report(
          kind, "a new subscriber got its first message after", firstMessage(broker.url(), topic));

      long start = System.nanoTime();
      AtomicInteger next = new AtomicInteger(first);
      Replay.Progress result = bus.replay("scale.#")
          .from(from)
          .to(to)
          .forEach(String.class, (text, delivery) -> {
            if (!text.equals(next.getAndIncrement() + PADDING)) {
              throw new IllegalStateException(
                  "expected " + (next.get() - 1) + ", got " + text.substring(0, text.indexOf(' ')));
            }
          });
      if (next.get() != end) {
        throw new IllegalStateException("the replay ended at " + next + ", not at " + end);
      }
      report(
          kind,
          "replayed exactly " + result.replayed() + " of " + result.read() + " in",
          System.nanoTime() - start);
    }
  }

  private static void publish(Topic<String> topic, int from, int to) {
    for (int batch = from; batch < to; batch += 5000) {
      topic.publishAll(IntStream.range(batch, Math.min(to, batch + 5000))
          .mapToObj(n -> n + PADDING)
          .toList());
    }
  }

  /** Times a new bus from connecting to its new group's first message. */
  private static long firstMessage(String url, Topic<String> publisher) {
    long start = System.nanoTime();
    try (Tidings bus =
        Tidings.builder().url(url).set("channels.scale.history", "7d").connect()) {
      CompletableFuture<Long> handled = new CompletableFuture<>();
      bus.topic("scale.#", String.class)
          .subscribe("newcomer", text -> handled.complete(System.nanoTime()));
      publisher.publish("live");
      return handled.orTimeout(1, TimeUnit.MINUTES).join() - start;
    }
  }

  private static void report(BrokerKind kind, String what, long nanos) {
    System.out.printf(
        Locale.ROOT, "%s: %s %.2f s%n", kind.name().toLowerCase(Locale.ROOT), what, nanos / 1e9);
  }
}
