package dev.tidings.contracts.compatibility;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds a value of a domain, or proves that there is none.
 *
 * <p>Recursion ends by induction: the smallest value of a domain holds no part of that same domain,
 * so a domain that is met again while it is being solved counts as empty. What was proved on that
 * assumption is forgotten if the domain turns out to have a value.
 */
final class Solver {
  final Logic logic;
  private final Map<Domain, Optional<JsonNode>> answers = new HashMap<>();

  /** The domains being solved and those proved empty on their account, with the depth relied on. */
  private final Map<Domain, Integer> assumedEmpty = new HashMap<>();

  private final List<Domain> assumptions = new ArrayList<>();
  private int depth;
  private int reliedOn = Integer.MAX_VALUE;

  Solver(Logic logic) {
    this.logic = logic;
  }

  /** A value, which may hold a {@link Doubt}, or null if there is provably none. */
  @Nullable
  JsonNode solve(Domain domain) {
    logic.budget.spend(2);
    Optional<JsonNode> known = answers.get(domain);
    if (known != null) {
      return known.orElse(null);
    }
    Integer assumed = assumedEmpty.get(domain);
    if (assumed != null) {
      reliedOn = Math.min(reliedOn, assumed);
      return null;
    }
    logic.budget.spend(Budget.KEPT);
    int outer = reliedOn;
    int first = assumptions.size();
    assumptions.add(domain);
    assumedEmpty.put(domain, depth++);
    reliedOn = Integer.MAX_VALUE;
    JsonNode value = search(domain);
    depth--;

    List<Domain> dependent = assumptions.subList(first, assumptions.size());
    logic.budget.spend(dependent.size());
    if (value == null && reliedOn < depth) {
      dependent.forEach(each -> assumedEmpty.put(each, reliedOn));
      reliedOn = Math.min(outer, reliedOn);
      return null;
    }
    for (Domain each : dependent) {
      assumedEmpty.remove(each);
      if (value == null) {
        answers.put(each, Optional.empty());
      }
    }
    dependent.clear();
    answers.put(domain, Optional.ofNullable(value));
    reliedOn = outer;
    return value;
  }

  private @Nullable JsonNode search(Domain domain) {
    JsonNode doubtful = null;
    for (Kind kind : Domain.KINDS) {
      Formula formula = domain.get(kind);
      JsonNode value = formula.equals(Logic.FALSE) ? null : new Search(this, kind).find(formula);
      if (value != null && isSure(value)) {
        return value;
      }
      doubtful = doubtful == null ? value : doubtful;
    }
    return doubtful;
  }

  boolean isEmpty(Domain domain) {
    return solve(domain) == null;
  }

  boolean isSure(JsonNode value) {
    return Doubt.within(value, logic.budget).isEmpty();
  }

  /** Splits a domain along each of the cuts, and leaves out the empty pieces. */
  List<Cell> partition(Domain whole, List<Domain> cuts) {
    List<Cell> cells = isEmpty(whole) ? List.of() : List.of(new Cell(this, whole, new BitSet()));
    for (int i = 0; i < cuts.size(); i++) {
      List<Cell> finer = new ArrayList<>();
      for (Cell cell : cells) {
        Domain inside = logic.and(cell.domain, cuts.get(i));
        if (!isEmpty(inside)) {
          BitSet within = (BitSet) cell.within.clone();
          within.set(i);
          finer.add(new Cell(this, inside, within));
        }
        Domain outside = logic.and(cell.domain, logic.not(cuts.get(i)));
        if (!isEmpty(outside)) {
          finer.add(new Cell(this, outside, cell.within));
        }
      }
      cells = finer;
    }
    return cells;
  }
}
