package dev.tidings.conformance.upgrade;

import dev.tidings.History;
import dev.tidings.Tidings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A channel's history, from before and after a change of its retention. It must also go on growing.
 */
final class KeptHistory implements Format {
  private static final String CHANNEL = "kept";
  private static final String TOPIC = CHANNEL + ".item";
  private static final int COUNT = 1000;

  @Override
  public String name() {
    return "History";
  }

  @Override
  public List<String> store(Environment environment) {
    try (Tidings bus = environment.bus().connect()) {
      History history = bus.history(CHANNEL);
      history.keep(Duration.ofDays(7));
      List<String> expected = new ArrayList<>(Item.publish(bus, TOPIC, 0, COUNT / 2));
      history.keep(Duration.ofDays(30));
      expected.addAll(Item.publish(bus, TOPIC, COUNT / 2, COUNT));
      expected.add("the new message");
      expected.add(describe(history));
      return expected;
    }
  }

  @Override
  public List<String> open(Environment environment) {
    try (Tidings bus = environment.bus().connect()) {
      List<String> added = Item.publish(bus, TOPIC, COUNT, COUNT + 1);
      List<String> found = new ArrayList<>();
      bus.replay(TOPIC).forEach(Item.class, (item, it) -> found.add(item.describe(it)));
      found.replaceAll(line -> added.contains(line) ? "the new message" : line);
      found.add(describe(bus.history(CHANNEL)));
      return found;
    }
  }

  private static String describe(History history) {
    History.Retention retention = history.retention().orElseThrow();
    return "kept for " + retention.period() + " from " + retention.completeFrom();
  }
}
