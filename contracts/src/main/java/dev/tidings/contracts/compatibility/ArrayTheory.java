package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Arrays. The items are split into cells that no literal tells apart. It picks a cell for each
 * position of the head, where positions differ, and then how many items of each cell make the tail.
 */
final class ArrayTheory implements Theory {
  /** The most items that a witness may have. */
  private static final int LONGEST = 200_000;

  private final Solver solver;
  private final Logic logic;
  private final List<Literal> items = new ArrayList<>();

  /** What holds for all items from some index on: no item may be counted. */
  private final List<Atom.Count> bans = new ArrayList<>();

  private final List<Counter> counters = new ArrayList<>();
  private final Map<Domain, List<Cell>> cells = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();
  private final long max;
  private long min;
  private int head;
  private boolean unique;
  private boolean repeating;

  /** A count that must be reached, or else must not be. */
  private record Counter(Atom.Count count, boolean reached) {}

  /** Consecutive items of one cell. */
  private record Run(Cell cell, int position, long length) {}

  ArrayTheory(Collection<Literal> literals, Solver solver) {
    this.solver = solver;
    this.logic = solver.logic;
    SizeRange size = SizeRange.of(literals);
    min = size.min();
    max = size.max();
    for (Literal literal : literals) {
      if (literal.atom instanceof Atom.Item item) {
        items.add(literal);
        head = Math.max(head, item.index() + 1);
        min = literal.positive ? min : Math.max(min, item.index() + 1L);
      } else if (literal.atom instanceof Atom.Count count) {
        head = Math.max(head, count.from());
        if (!literal.positive && count.min() == 1) {
          bans.add(count);
        } else {
          counters.add(new Counter(count, literal.positive));
        }
      } else if (literal.atom instanceof Atom.Unique) {
        unique |= literal.positive;
        repeating |= !literal.positive;
      }
    }
  }

  @Override
  public @Nullable JsonNode value() {
    if (min > max || (repeating && (unique || max < 2))) {
      return null;
    }
    return fillHead(0);
  }

  private @Nullable JsonNode fillHead(int position) {
    if (isComplete()) {
      return build();
    }
    List<Cell> options = cellsAt(position);
    if (position == head) {
      return fillTail(options, 0);
    }
    for (Cell cell : options) {
      Run run = new Run(cell, position, 1);
      if (fits(run)) {
        runs.add(run);
        JsonNode value = fillHead(position + 1);
        runs.remove(runs.size() - 1);
        if (value != null) {
          return value;
        }
      }
    }
    return null;
  }

  private @Nullable JsonNode fillTail(List<Cell> options, int next) {
    if (isComplete()) {
      return build();
    }
    List<Cell> left = options.subList(next, options.size());
    if (left.isEmpty() || !canReachCounts(left)) {
      return null;
    }
    Cell cell = left.get(0);
    long needed = Math.max(min - length(), repeating && !repeats() ? 2 - used(cell) : 0);
    for (int i = 0; i < counters.size(); i++) {
      if (counters.get(i).reached && cell.within.get(i)) {
        needed = Math.max(needed, missing(i));
      }
    }
    // More items than are needed never help, and the last cell has to supply them all.
    for (long length = left.size() == 1 ? needed : 0; length <= needed; length++) {
      Run run = new Run(cell, head, length);
      if (!fits(run)) {
        return null;
      }
      runs.add(run);
      JsonNode value = fillTail(options, next + 1);
      runs.remove(runs.size() - 1);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private boolean canReachCounts(List<Cell> left) {
    for (int i = 0; i < counters.size(); i++) {
      int cut = i;
      if (counters.get(i).reached
          && missing(i) > 0
          && left.stream().noneMatch(cell -> cell.within.get(cut))) {
        return false;
      }
    }
    return true;
  }

  private boolean fits(Run run) {
    logic.budget.spend((1L + runs.size()) * (2 + counters.size()));
    if (run.length > max - length()) {
      return false;
    }
    for (int i = 0; i < counters.size(); i++) {
      if (!counters.get(i).reached && counts(i, run) && run.length >= missing(i)) {
        return false;
      }
    }
    long last = Math.min(used(run.cell) + run.length, LONGEST) - 1;
    return !unique || last < 0 || run.cell.value((int) last) != null;
  }

  private boolean isComplete() {
    for (int i = 0; i < counters.size(); i++) {
      if (counters.get(i).reached && missing(i) > 0) {
        return false;
      }
    }
    return length() >= min && (!repeating || repeats());
  }

  private boolean counts(int counter, Run run) {
    return run.position >= counters.get(counter).count.from() && run.cell.within.get(counter);
  }

  /** How many more items it takes to reach a count. */
  private long missing(int counter) {
    long missing = counters.get(counter).count.min();
    for (Run run : runs) {
      missing -= counts(counter, run) ? run.length : 0;
    }
    return missing;
  }

  private long length() {
    return runs.stream().mapToLong(Run::length).sum();
  }

  private long used(Cell cell) {
    return runs.stream()
        .filter(run -> run.cell.within.equals(cell.within))
        .mapToLong(Run::length)
        .sum();
  }

  private boolean repeats() {
    return runs.stream().anyMatch(run -> used(run.cell) > 1);
  }

  private JsonNode build() {
    if (length() > LONGEST) {
      return Doubt.because("minItems or maxItems calls for a witness of " + length() + " items");
    }
    logic.budget.spend(length());
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    Map<BitSet, Cell> sources = new HashMap<>();
    Map<BitSet, Integer> taken = new HashMap<>();
    for (Run run : runs) {
      // Equal cells of different positions must draw on one supply of values.
      Cell source = unique || repeating
          ? sources.computeIfAbsent(run.cell.within, key -> run.cell)
          : run.cell;
      for (long i = 0; i < run.length; i++) {
        array.add(source.value(unique ? taken.merge(source.within, 1, Integer::sum) - 1 : 0));
      }
    }
    return array;
  }

  private List<Cell> cellsAt(int position) {
    Domain allowed = allowedAt(position);
    List<Cell> known = cells.get(allowed);
    if (known == null) {
      List<Domain> cuts = new ArrayList<>();
      counters.forEach(counter -> cuts.add(counter.count.domain()));
      if (unique || repeating) {
        // Cut by all positions, so that any two cells are either the same or share no value.
        Set<Domain> positions = new LinkedHashSet<>();
        for (int i = 0; i <= head; i++) {
          positions.add(allowedAt(i));
        }
        cuts.addAll(positions);
      }
      known = solver.partition(allowed, cuts);
      cells.put(allowed, known);
    }
    return known;
  }

  private Domain allowedAt(int position) {
    logic.budget.spend((long) items.size() + bans.size());
    List<Domain> domains = new ArrayList<>();
    for (Literal literal : items) {
      if (literal.atom instanceof Atom.Item item && item.index() == position) {
        domains.add(literal.positive ? item.domain() : logic.not(item.domain()));
      }
    }
    for (Atom.Count ban : bans) {
      if (position >= ban.from()) {
        domains.add(logic.not(ban.domain()));
      }
    }
    return logic.allOf(domains);
  }
}
