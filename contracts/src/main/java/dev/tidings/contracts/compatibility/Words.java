package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Language.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/** Lists the strings of a language by length, readable characters first. */
final class Words {
  private static final String READABLE =
      "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ"
          + "-_. :/@+=#,;!?*%&$()[]{}<>|~^'`\"\\";

  private final Language language;
  private final Budget budget;

  /** Entry n holds the states that can accept after exactly n more symbols. They come to repeat. */
  private final List<BitSet> layers = new ArrayList<>();

  private final int repeatsFrom;

  Words(Language language, Budget budget) {
    this.language = language;
    this.budget = budget;
    List<List<Integer>> sources = new ArrayList<>();
    language.rows.forEach(row -> sources.add(new ArrayList<>()));
    for (int state = 0; state < sources.size(); state++) {
      for (int target :
          Arrays.stream(language.rows.get(state).targets).distinct().toArray()) {
        sources.get(target).add(state);
      }
    }
    Map<BitSet, Integer> seen = new HashMap<>();
    BitSet layer = language.accepting;
    while (seen.putIfAbsent(layer, layers.size()) == null) {
      budget.spend(10L + layer.cardinality() / 4 + sources.size() / 32);
      layers.add(layer);
      BitSet earlier = new BitSet();
      layer.stream().forEach(state -> sources.get(state).forEach(earlier::set));
      layer = earlier;
    }
    repeatsFrom = seen.getOrDefault(layer, 0);
  }

  private BitSet layer(long remaining) {
    int period = layers.size() - repeatsFrom;
    return layers.get((int)
        (remaining < repeatsFrom ? remaining : repeatsFrom + (remaining - repeatsFrom) % period));
  }

  /** The least length of a string from {@code min} to {@code max}, or -1 if there is none. */
  long shortest(long min, long max) {
    for (long length = min; length <= max && length - min <= layers.size(); length++) {
      if (layer(length).get(0)) {
        return length;
      }
    }
    return -1;
  }

  /** Offers each string of a length that the language has, until one is taken; true if one was. */
  boolean offer(int length, Predicate<String> taker) {
    int[] states = new int[length + 1];
    int[] ranks = new int[length + 1];
    int position = 0;
    while (position >= 0) {
      if (position == length) {
        if (taker.test(spell(ranks, length))) {
          return true;
        }
      } else {
        Row row = language.rows.get(states[position]);
        int rank = firstRank(row, layer(length - position - 1L), ranks[position]);
        if (rank >= 0) {
          ranks[position] = rank;
          states[++position] = row.step(symbol(rank));
          ranks[position] = 0;
          continue;
        }
      }
      if (--position >= 0) {
        ranks[position]++;
      }
    }
    return false;
  }

  /** Some string of a length that the language has. */
  String random(int length, Random random) {
    int[] ranks = new int[length];
    int state = 0;
    for (int position = 0; position < length; position++) {
      Row row = language.rows.get(state);
      BitSet targets = layer(length - position - 1L);
      int rank = firstRank(row, targets, random.nextInt(READABLE.length()));
      ranks[position] = rank >= 0 && rank < READABLE.length() ? rank : firstRank(row, targets, 0);
      state = row.step(symbol(ranks[position]));
    }
    return spell(ranks, length);
  }

  /** The first symbol from a rank on that leads to one of the targets, or -1. */
  private int firstRank(Row row, BitSet targets, int from) {
    for (int rank = from; rank < READABLE.length(); rank++) {
      if (targets.get(row.step(symbol(rank)))) {
        budget.spend(1L + (rank - from) / 8);
        return rank;
      }
    }
    budget.spend(10L + row.starts.length);
    for (int i = 0; i < row.starts.length; i++) {
      int symbol = Math.max(row.starts[i], from - READABLE.length());
      symbol = symbol >= ' ' && symbol <= '~' ? '~' + 1 : symbol;
      if (symbol < row.end(i) && targets.get(row.targets[i])) {
        return READABLE.length() + symbol;
      }
    }
    return -1;
  }

  private static char symbol(int rank) {
    return rank < READABLE.length() ? READABLE.charAt(rank) : (char) (rank - READABLE.length());
  }

  private String spell(int[] ranks, int length) {
    budget.spend(1L + length / 4);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < length; i++) {
      text.appendCodePoint(Alphabet.codePoint(symbol(ranks[i])));
    }
    return text.toString();
  }
}
