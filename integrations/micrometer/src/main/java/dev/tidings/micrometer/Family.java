package dev.tidings.micrometer;

import io.micrometer.core.instrument.Tag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The meters of one name, bounded in number and found without asking the registry.
 *
 * <p>Tags are listed from the steadiest to the one that varies most. Once there are many meters, a
 * new one has {@code other} as its last tag, and at twice that many, as every tag.
 */
final class Family<M> {
  private static final int MANY = 200;
  private static final int LONGEST_VALUE = 256;
  private static final String OTHER = "other";

  private final List<String> tags;
  private final Function<List<Tag>, M> register;
  private final Map<List<String>, M> meters = new ConcurrentHashMap<>();

  Family(List<String> tags, Function<List<Tag>, M> register) {
    this.tags = tags;
    this.register = register;
  }

  M get(String... values) {
    List<String> key = List.of(values);
    M meter = meters.get(key);
    return meter != null ? meter : admit(key);
  }

  private synchronized M admit(List<String> wanted) {
    List<String> values = new ArrayList<>(wanted);
    values.replaceAll(value -> value.length() > LONGEST_VALUE ? OTHER : value);
    if (meters.size() >= MANY && !meters.containsKey(values)) {
      values.set(values.size() - 1, OTHER);
    }
    if (meters.size() >= 2 * MANY && !meters.containsKey(values)) {
      Collections.fill(values, OTHER);
    }
    return meters.computeIfAbsent(List.copyOf(values), key -> {
      List<Tag> all = new ArrayList<>();
      for (int i = 0; i < key.size(); i++) {
        all.add(Tag.of(tags.get(i), key.get(i)));
      }
      return register.apply(all);
    });
  }
}
