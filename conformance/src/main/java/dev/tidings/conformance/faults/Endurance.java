package dev.tidings.conformance.faults;

import dev.tidings.DeadLetter;
import dev.tidings.DeadLetters;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.conformance.rig.TestBroker;
import dev.tidings.contracts.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** The runs that are about size rather than faults. */
final class Endurance {
  private static final Duration BLOCKAGE = Duration.ofMinutes(1);

  private final Plant plant;
  private final Board board;
  private final PrintStream out;
  private final int count;

  Endurance(Plant plant, PrintStream out) {
    this.plant = plant;
    this.board = plant.board;
    this.out = out;
    this.count = plant.plan.count();
  }

  void backlog() {
    publishAll();
    step("Both groups handled it, in one process", () -> {
      plant.startSubscriber();
      plant.catchUp();
    });
  }

  void blocked() {
    plant.startPublisher();
    plant.startSubscriber();
    board.allow(count / 100);
    plant.catchUp();
    plant.nodes.forEach(TestBroker::block);
    board.allow(count);
    Plant.pass(BLOCKAGE);
    out.format(
        Locale.ROOT, "Publishes begun while it was blocked: %,d%n", board.started() - count / 100);
    plant.nodes.forEach(TestBroker::unblock);
    step("Caught up after the blockage", plant::catchUp);
  }

  void deadLetters() {
    publishAll();
    try (Tidings bus = plant.operator().set("retry.delays", "none").connect()) {
      Topic<Numbered> topic = bus.topic(Numbered.TOPIC, Numbered.class);
      try (Subscription failing = topic.subscribe(Board.Team.PLAIN.group(), message -> {
        throw new IOException("planned");
      })) {
        step("Parked them", () -> plant.await(count, () -> failing.counts().deadLettered()));
      }
      DeadLetters all = Plant.queue(bus, Board.Team.PLAIN).deadLetters();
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
      board.handled(
          Board.Team.PLAIN, Json.parse(middle.get(0).body()).path("number").intValue());
      step("Redrove the rest", () -> expect(count - 1, all.redrive()));
    }
    plant.startSubscriber();
    plant.catchUp();
  }

  private void publishAll() {
    step(
        String.format(
            Locale.ROOT, "Published %,d MB", (long) count * plant.plan.size() / 1_000_000),
        () -> {
          plant.startPublisher();
          board.allow(count);
          AtomicInteger ended = new AtomicInteger();
          plant.await(count, () -> {
            while (ended.get() < count && board.outcome(ended.get()) != Board.Outcome.OPEN) {
              ended.incrementAndGet();
            }
            return ended.get();
          });
        });
  }

  private void step(String done, Runnable work) {
    out.format(Locale.ROOT, "%s: %.1f s%n", done, FaultRun.time(work));
  }

  private static void expect(long wanted, long found) {
    if (found != wanted) {
      throw new Plant.Stopped("there were " + found + " dead letters instead of " + wanted);
    }
  }
}
