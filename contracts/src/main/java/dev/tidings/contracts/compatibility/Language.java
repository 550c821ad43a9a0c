package dev.tidings.contracts.compatibility;

import dk.brics.automaton.Automaton;
import dk.brics.automaton.State;
import dk.brics.automaton.Transition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A set of strings, as a deterministic automaton that starts in state 0. Unlike the library's
 * automata it is immutable, and the steps that can explode draw on a budget.
 */
final class Language {
  static final Language ALL = new Language(List.of(Row.always(0)), BitSet.valueOf(new long[] {1}));
  static final Language NONE = ALL.not();

  final List<Row> rows;
  final BitSet accepting;

  /** The moves of one state: each symbol from {@code starts[i]} up leads to {@code targets[i]}. */
  static final class Row {
    final int[] starts;
    final int[] targets;

    private Row(int[] starts, int[] targets) {
      this.starts = starts;
      this.targets = targets;
    }

    static Row always(int target) {
      return new Row(new int[] {0}, new int[] {target});
    }

    /** A row in which neighbouring ranges with one target are one range. */
    static Row merged(int[] starts, int[] targets) {
      int[] kept = IntStream.range(0, starts.length)
          .filter(i -> i == 0 || targets[i] != targets[i - 1])
          .toArray();
      return new Row(
          Arrays.stream(kept).map(i -> starts[i]).toArray(),
          Arrays.stream(kept).map(i -> targets[i]).toArray());
    }

    /** The first symbol after a range. */
    int end(int range) {
      return range + 1 < starts.length ? starts[range + 1] : Character.MAX_VALUE + 1;
    }

    int step(int symbol) {
      int found = Arrays.binarySearch(starts, symbol);
      return targets[found >= 0 ? found : -found - 2];
    }
  }

  private Language(List<Row> rows, BitSet accepting) {
    this.rows = rows;
    this.accepting = accepting;
  }

  static Language of(Automaton automaton, Budget budget) {
    return build(
        Set.of(automaton.getInitialState()),
        states -> states.stream().anyMatch(State::isAccept),
        states -> {
          TreeSet<Integer> starts = new TreeSet<>(Set.of(0));
          for (State state : states) {
            for (Transition move : state.getTransitions()) {
              starts.add((int) move.getMin());
              starts.add((move.getMax() + 1) & Character.MAX_VALUE);
            }
          }
          budget.spend((5L + starts.size()) * states.size());
          return starts;
        },
        (states, symbol) -> {
          List<State> next = new ArrayList<>();
          states.forEach(state -> state.step((char) symbol, next));
          // Once a match has been found for good, the other attempts no longer matter.
          return next.stream()
              .filter(Language::acceptsAnything)
              .min(State::compareTo)
              .map(Set::of)
              .orElseGet(() -> Set.copyOf(next));
        },
        budget);
  }

  private static boolean acceptsAnything(State state) {
    return state.isAccept()
        && state.getTransitions().contains(new Transition('\0', Character.MAX_VALUE, state));
  }

  /** This language over letters, as one over the symbols that they stand for. */
  Language spelled(Letters letters, Budget budget) {
    List<Row> spelled = new ArrayList<>();
    int[] starts =
        letters.bySymbol.keySet().stream().mapToInt(Integer::intValue).toArray();
    for (Row row : rows) {
      budget.spend(starts.length);
      spelled.add(Row.merged(
          starts, letters.bySymbol.values().stream().mapToInt(row::step).toArray()));
    }
    return new Language(spelled, accepting);
  }

  Automaton toAutomaton() {
    List<State> states = rows.stream().map(row -> new State()).toList();
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      states.get(i).setAccept(accepting.get(i));
      for (int j = 0; j < row.starts.length; j++) {
        State target = states.get(row.targets[j]);
        states
            .get(i)
            .addTransition(new Transition((char) row.starts[j], (char) (row.end(j) - 1), target));
      }
    }
    Automaton automaton = new Automaton();
    automaton.setInitialState(states.get(0));
    automaton.restoreInvariant();
    return automaton;
  }

  Language not() {
    BitSet flipped = (BitSet) accepting.clone();
    flipped.flip(0, rows.size());
    return new Language(rows, flipped);
  }

  Language and(Language other, Budget budget) {
    if (this == ALL || other == ALL) {
      return this == ALL ? other : this;
    }
    record Pair(int left, int right) {}
    Pair dead = new Pair(-1, -1);
    return build(
        new Pair(0, 0),
        pair -> pair.left >= 0 && accepting.get(pair.left) && other.accepting.get(pair.right),
        pair -> {
          TreeSet<Integer> starts = new TreeSet<>(Set.of(0));
          if (pair.left >= 0) {
            Arrays.stream(rows.get(pair.left).starts).forEach(starts::add);
            Arrays.stream(other.rows.get(pair.right).starts).forEach(starts::add);
          }
          return starts;
        },
        (pair, symbol) -> {
          if (pair.left < 0) {
            return dead;
          }
          int left = rows.get(pair.left).step(symbol);
          int right = other.rows.get(pair.right).step(symbol);
          return isDead(left) || other.isDead(right) ? dead : new Pair(left, right);
        },
        budget);
  }

  private boolean isDead(int state) {
    int[] targets = rows.get(state).targets;
    return !accepting.get(state) && targets.length == 1 && targets[0] == state;
  }

  boolean contains(String text) {
    int state = 0;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      state = rows.get(state).step(Alphabet.symbol(text.codePointAt(i)));
    }
    return accepting.get(state);
  }

  private interface Step<S> {
    S after(S state, int symbol);
  }

  /** Numbers the states that can be reached, given where the moves of each state change. */
  private static <S> Language build(
      S initial,
      Predicate<S> accepts,
      Function<S, Set<Integer>> boundaries,
      Step<S> step,
      Budget budget) {
    List<S> states = new ArrayList<>(List.of(initial));
    Map<S, Integer> numbers = new HashMap<>(Map.of(initial, 0));
    List<Row> rows = new ArrayList<>();
    BitSet accepting = new BitSet();
    for (int i = 0; i < states.size(); i++) {
      S state = states.get(i);
      accepting.set(i, accepts.test(state));
      Set<Integer> symbols = boundaries.apply(state);
      budget.spend(Budget.KEPT + 4L * symbols.size());
      int[] starts = symbols.stream().mapToInt(Integer::intValue).toArray();
      int[] targets = new int[starts.length];
      for (int j = 0; j < starts.length; j++) {
        S next = step.after(state, starts[j]);
        if (numbers.putIfAbsent(next, states.size()) == null) {
          states.add(next);
        }
        targets[j] = numbers.getOrDefault(next, 0);
      }
      rows.add(Row.merged(starts, targets));
    }
    return new Language(rows, accepting);
  }
}
