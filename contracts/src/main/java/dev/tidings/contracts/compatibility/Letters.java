package dev.tidings.contracts.compatibility;

import dk.brics.automaton.Automaton;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The few groups of symbols that one pattern tells apart. Its automaton is built over these, since
 * a class such as {@code \p{L}} has hundreds of ranges, which every copy of it would repeat.
 */
final class Letters {
  /** The letter of each symbol from a key up to the next key. */
  final NavigableMap<Integer, Character> bySymbol = new TreeMap<>();

  /** One symbol of each letter. */
  private final List<Integer> samples = new ArrayList<>();

  Letters(Collection<BitSet> sets, Budget budget) {
    TreeSet<Integer> starts = new TreeSet<>(List.of(0));
    for (BitSet set : sets) {
      for (int low = set.nextSetBit(0), high; low >= 0; low = set.nextSetBit(high)) {
        high = set.nextClearBit(low);
        starts.add(low);
        starts.add(high & Character.MAX_VALUE);
      }
    }
    budget.spend((long) starts.size() * sets.size());
    Map<List<Boolean>, Character> letters = new HashMap<>();
    for (int start : starts) {
      List<Boolean> membership = sets.stream().map(set -> set.get(start)).toList();
      if (letters.putIfAbsent(membership, (char) samples.size()) == null) {
        samples.add(start);
      }
      bySymbol.put(start, letters.getOrDefault(membership, '\0'));
    }
  }

  /** One letter of those that make up a set. */
  Automaton oneOf(BitSet set) {
    StringBuilder letters = new StringBuilder();
    for (int letter = 0; letter < samples.size(); letter++) {
      if (set.get(samples.get(letter))) {
        letters.append((char) letter);
      }
    }
    return Automaton.makeCharSet(letters.toString());
  }
}
