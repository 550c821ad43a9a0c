package dev.tidings.conformance.faults;

import dev.tidings.PublishException;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Publishes asynchronously, as fast as the controls allow, on default settings. Its arguments are
 * the files of the results and the controls, and the bytes of padding. On SIGTERM it stops
 * publishing and closes its bus.
 */
final class PublisherMain {
  private static final Duration POLL = Duration.ofMillis(5);
  private static final int POLLS_FOR_CALLBACKS = 1000;

  private final Results results;
  private final Controls controls;
  private final String padding;
  private final Tidings bus = Tidings.builder().closeOnExit(false).connect();
  private final Topic<Numbered> topic = bus.topic(Numbered.TOPIC, Numbered.class);
  private final AtomicInteger open = new AtomicInteger();
  private volatile boolean stopping;

  private PublisherMain(String[] args) throws IOException {
    results = new Results(SharedInts.open(args[0]));
    controls = new Controls(SharedInts.open(args[1]));
    padding = "x".repeat(Integer.parseInt(args[2]));
  }

  public static void main(String[] args) throws IOException {
    PublisherMain publisher = new PublisherMain(args);
    Runtime.getRuntime().addShutdownHook(new Thread(publisher::stop));
    System.out.println(Deployment.READY);
    publisher.run();
  }

  private synchronized void run() {
    while (!stopping) {
      if (results.started() >= controls.allowed()) {
        Deployment.sleep(POLL);
        continue;
      }
      int number = results.start();
      open.incrementAndGet();
      var unused = topic
          .publishAsync(Numbered.of(number, padding))
          .whenComplete((receipt, error) -> {
            results.end(number, outcome(error));
            open.decrementAndGet();
          });
    }
  }

  private void stop() {
    stopping = true;
    // The lock is free once the last publish has been made.
    synchronized (this) {
      bus.close();
    }
    // Callbacks may still be running on other threads.
    for (int i = 0; i < POLLS_FOR_CALLBACKS && open.get() > 0; i++) {
      Deployment.sleep(POLL);
    }
  }

  private static Outcome outcome(@Nullable Throwable error) {
    if (error == null) {
      return Outcome.CONFIRMED;
    }
    return ((PublishException) error).mayHaveBeenStored()
        ? Outcome.MAYBE_STORED
        : Outcome.NOT_STORED;
  }
}
