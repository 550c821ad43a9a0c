package dev.tidings.examples.moving;

import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A publisher of numbered tickets and their subscriber. Neither knows of brokers. */
final class Services {
  private final AtomicInteger issued = new AtomicInteger();
  private final Set<Integer> handled = ConcurrentHashMap.newKeySet();

  /** One running instance of either. */
  interface Instance extends AutoCloseable {
    @Override
    void close();
  }

  Instance startPublisher(Map<String, String> settings) {
    Tidings bus = connect("kiosk", settings);
    Topic<String> tickets = bus.topic("ticket.issued", String.class);
    AtomicBoolean running = new AtomicBoolean(true);
    CompletableFuture<Void> work = CompletableFuture.runAsync(
        () -> {
          while (running.get()) {
            tickets.publish(Integer.toString(issued.incrementAndGet()));
            LockSupport.parkNanos(5_000_000);
          }
        },
        task -> new Thread(task).start());
    return () -> {
      try (bus) {
        running.set(false);
        work.join();
      }
    };
  }

  Instance startSubscriber(Map<String, String> settings) {
    Tidings bus = connect("gate", settings);
    bus.topic("ticket.issued", String.class)
        .subscribe("gate", number -> handled.add(Integer.valueOf(number)));
    return bus::close;
  }

  private static Tidings connect(String service, Map<String, String> settings) {
    Tidings.Builder builder = Tidings.builder().service(service);
    settings.forEach(builder::set);
    return builder.connect();
  }

  int issued() {
    return issued.get();
  }

  /** Whether every ticket up to this number has been handled. */
  boolean handledUpTo(int number) {
    return IntStream.rangeClosed(1, number).allMatch(handled::contains);
  }
}
