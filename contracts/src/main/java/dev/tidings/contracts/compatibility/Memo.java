package dev.tidings.contracts.compatibility;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Works out one domain for each key. A key that leads back to itself gets a deferred domain. */
final class Memo<K> {
  private final Logic logic;
  private final Function<K, Domain> source;
  private final Map<K, Domain> done = new HashMap<>();
  private final Map<K, Domain> deferred = new HashMap<>();
  private final Set<K> started = new HashSet<>();

  Memo(Logic logic, Function<K, Domain> source) {
    this.logic = logic;
    this.source = source;
  }

  Domain get(K key) {
    Domain domain = done.get(key);
    if (domain != null) {
      return domain;
    }
    if (!started.add(key)) {
      return deferred.computeIfAbsent(key, unused -> logic.defer(() -> get(key)));
    }
    logic.budget.spend(Budget.KEPT);
    domain = source.apply(key);
    done.put(key, domain);
    return domain;
  }
}
