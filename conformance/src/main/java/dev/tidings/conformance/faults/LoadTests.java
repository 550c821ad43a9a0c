package dev.tidings.conformance.faults;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.TestBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** The runs that are about size rather than faults. */
final class LoadTests {
  private static final Duration BLOCKAGE = Duration.ofMinutes(1);

  private final Deployment deployment;
  private final Results results;
  private final Report report;
  private final int count;

  LoadTests(Deployment deployment, Report report) {
    this.deployment = deployment;
    this.results = deployment.results;
    this.report = report;
    this.count = deployment.options.count();
  }

  void backlog() {
    publishAll();
    step("Both groups handled it, in one process", () -> {
      deployment.startSubscriber();
      deployment.catchUp();
    });
  }

  void blocked() {
    deployment.startPublisher();
    deployment.startSubscriber();
    deployment.publishAndCatchUp(count / 100);
    results.faultBegins();
    deployment.nodes.forEach(TestBroker::block);
    deployment.controls.allow(count);
    Deployment.sleep(BLOCKAGE);
    report.add("Publishes begun while it was blocked", results.started() - count / 100);
    deployment.nodes.forEach(TestBroker::unblock);
    step("Caught up after the blockage", deployment::catchUp);
  }

  void deadLetters() {
    publishAll();
    try (Tidings bus = deployment.operator().set("retry.delays", "none").connect()) {
      Topic<Numbered> topic = bus.topic(Numbered.TOPIC, Numbered.class);
      try (Subscription failing = topic.subscribe(Group.PLAIN.id(), message -> {
        throw new IOException("planned");
      })) {
        step("Parked them", () -> deployment.await(count, () -> failing.counts().deadLettered()));
      }
      DeadLetters all = Deployment.queue(bus, Group.PLAIN).deadLetters();
      step("Tallied them", () -> expect(count, all.count()));
      List<DeadLetter> middle = new ArrayList<>();
      AtomicInteger position = new AtomicInteger();
      all.forEach(letter -> {
        if (position.getAndIncrement() == count / 2) {
          middle.add(letter);
        }
      });
      expect(count, position.get());
      DeadLetters one = all.withId(middle.get(0).id());
      step("Showed one", () -> one.forEach(middle::add));
      expect(2, middle.size());
      step("Discarded one", () -> expect(1, one.discard()));
      // It is gone on purpose, which the checker must not take for a loss.
      results.handled(Group.PLAIN, Numbered.numberOf(middle.get(0)));
      step("Redrove the rest", () -> expect(count - 1, all.redrive()));
    }
    deployment.startSubscriber();
    deployment.catchUp();
  }

  private void publishAll() {
    step(
        String.format(
            Locale.ROOT, "Published %,d MB", (long) count * deployment.options.size() / 1_000_000),
        () -> {
          deployment.startPublisher();
          deployment.controls.allow(count);
          AtomicInteger ended = new AtomicInteger();
          deployment.await(count, () -> {
            while (ended.get() < count && results.outcome(ended.get()) != Outcome.OPEN) {
              ended.incrementAndGet();
            }
            return ended.get();
          });
        });
  }

  private void step(String done, Runnable work) {
    report.add(done, Report.seconds(FaultRun.time(work)));
  }

  private static void expect(long wanted, long found) {
    if (found != wanted) {
      throw new RunAborted("there were " + found + " dead letters instead of " + wanted);
    }
  }
}
