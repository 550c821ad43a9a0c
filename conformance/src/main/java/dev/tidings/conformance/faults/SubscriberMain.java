package dev.tidings.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.Delivery;
import dev.tidings.Health;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * An instance of both groups, on default settings. Its arguments are the files of the results and
 * the controls, and whether to acknowledge before the work. It pauses and resumes as its standard
 * input says.
 */
final class SubscriberMain {
  static final String PAUSE = "pause";
  static final String RESUME = "resume";

  /** The default for an ordered group. */
  static final int ORDERED_CONCURRENCY = 4;

  private static final Duration SLOW_CALL = Duration.ofSeconds(1);

  private SubscriberMain() {}

  @Subscriber(group = "plain")
  record Plain(Handler handler) {
    @Subscribe
    void on(Numbered message, Delivery delivery) throws IOException, InterruptedException {
      handler.handle(message.number(), delivery.attempt());
    }
  }

  @Subscriber(group = "ordered", ordered = true)
  record Ordered(Handler handler) {
    @Subscribe
    void on(Numbered message, Delivery delivery) throws IOException, InterruptedException {
      handler.handle(message.number(), delivery.attempt());
    }
  }

  private record Handler(
      Group group, Results results, Controls controls, Executor worker, HealthMonitor monitor) {
    Handler(Group group, Results results, Controls controls, Executor worker) {
      this(group, results, controls, worker, new HealthMonitor(results, group));
    }

    void handle(int number, int attempt) throws IOException, InterruptedException {
      // One in 1,000 fails once, so that every fault also meets retries on their way.
      if (controls.inOutage() || (group == Group.PLAIN && number % 1000 == 999 && attempt == 1)) {
        monitor.callFailed(attempt);
        throw new IOException("planned");
      }
      if (controls.isSlow()) {
        Thread.sleep(SLOW_CALL.toMillis());
      }
      if (group == Group.ORDERED && controls.waitIfBlocked()) {
        worker.execute(() -> results.handledAfterSuspension(number));
      } else {
        worker.execute(() -> results.handled(group, number));
      }
      monitor.callSucceeded();
    }
  }

  public static void main(String[] args) throws IOException {
    Results results = new Results(SharedInts.open(args[0]));
    Controls controls = new Controls(SharedInts.open(args[1]));
    // A handler that passes its work on and returns has its message acknowledged first.
    Executor worker = Boolean.parseBoolean(args[2])
        ? CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
        : Runnable::run;
    Handler plain = new Handler(Group.PLAIN, results, controls, worker);
    Handler ordered = new Handler(Group.ORDERED, results, controls, worker);
    Tidings bus = Tidings.connect();
    Subscription subscription = bus.subscribe(new Plain(plain), new Ordered(ordered));
    new Thread(() -> obeyInput(subscription)).start();
    System.out.println(Deployment.READY);
    watchHealth(bus, List.of(plain.monitor(), ordered.monitor()));
  }

  private static void obeyInput(Subscription subscription) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
      if (line.equals(PAUSE)) {
        subscription.pause();
      } else {
        subscription.resume();
      }
    });
  }

  private static void watchHealth(Tidings bus, List<HealthMonitor> monitors) {
    List<Health.State> logged = List.of();
    while (true) {
      Health health = bus.health();
      monitors.forEach(monitor -> monitor.sample(health));
      List<Health.State> states =
          health.subscriptions().stream().map(Health.Part::state).toList();
      if (!states.equals(logged)) {
        System.out.println(health.subscriptions());
        logged = states;
      }
      Deployment.sleep(HealthMonitor.INTERVAL);
    }
  }
}
