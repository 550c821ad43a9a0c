package dev.tidings.tck.support;

import static dev.tidings.tck.support.BaseStage.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidings.Delivery;
import dev.tidings.Subscribe;
import dev.tidings.Subscriber;
import dev.tidings.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the instances of the ordered group "g" on the channel "ledger" have done between them. */
public final class Ledger {
  public static final String CHANNEL = "ledger";
  public static final int KEYS = 20;
  public static final List<Integer> STEPS = IntStream.range(0, 50).boxed().toList();

  private final Map<String, List<Integer>> done = new HashMap<>();

  @Subscriber(group = "g", ordered = true, concurrency = 4)
  record Instance(Ledger ledger, Topic.DeliveryHandler<Step> work) {
    @Subscribe(topic = CHANNEL)
    void on(Step step, Delivery delivery) throws Exception {
      work.handle(step, delivery);
      ledger.add(step);
    }
  }

  /** Gives 50 steps for each of the keys k0 to k19, interleaved. */
  public static List<Step> steps() {
    return STEPS.stream()
        .flatMap(number -> IntStream.range(0, KEYS).mapToObj(key -> new Step("k" + key, number)))
        .toList();
  }

  /** Gives a subscriber that enters each step here once the work has succeeded. */
  public Object instance(Topic.DeliveryHandler<Step> work) {
    return new Instance(this, work);
  }

  private synchronized void add(Step step) {
    done.computeIfAbsent(step.key(), key -> new ArrayList<>()).add(step.number());
  }

  public synchronized List<Integer> of(String key) {
    return List.copyOf(done.getOrDefault(key, List.of()));
  }

  /** Counts the entries, repeats included. */
  public synchronized int size() {
    return done.values().stream().mapToInt(List::size).sum();
  }

  /** Waits until each key has had all of its steps, none before its predecessor. */
  public void awaitAllInOrder() {
    eventually(() -> {
      for (int key = 0; key < KEYS; key++) {
        assertThat(of("k" + key).stream().distinct()).as("k" + key).isEqualTo(STEPS);
      }
    });
  }
}
