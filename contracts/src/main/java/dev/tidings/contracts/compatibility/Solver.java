package dev.tidings.contracts.compatibility;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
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

  /** Solves for items and properties. */
  private final @Nullable Solver members;

  private final Map<Domain, Optional<JsonNode>> answers = new HashMap<>();

  /** The domains being solved, and those proved empty on their account, oldest first. */
  private final List<Domain> assumptions = new ArrayList<>();

  /** The index of each among the assumptions. */
  private final Map<Domain, Integer> assumedEmpty = new HashMap<>();

  private final IdentityHashMap<JsonNode, Boolean> sure = new IdentityHashMap<>();

  /** The oldest assumption that the current search has used. */
  private int reliedOn;

  Solver(Logic logic) {
    this.logic = logic;
    this.members = this;
  }

  /** A solver for values one level deeper than the given one finds, or else for scalars. */
  Solver(Logic logic, @Nullable Solver members) {
    this.logic = logic;
    this.members = members;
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
    assumedEmpty.put(domain, first);
    reliedOn = first;
    JsonNode value = search(domain);
    if (value == null && reliedOn < first) {
      reliedOn = Math.min(outer, reliedOn);
      return null;
    }

    List<Domain> dependent = assumptions.subList(first, assumptions.size());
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
      if (formula.equals(Logic.FALSE) || (members == null && kind.isContainer())) {
        continue;
      }
      JsonNode value = new Search(members == null ? this : members, kind).find(formula);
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

  /** Whether the value is free of doubts. */
  boolean isSure(JsonNode value) {
    if (!value.isContainer()) {
      return !Doubt.is(value);
    }
    Boolean known = sure.get(value);
    if (known == null) {
      logic.budget.spend(Budget.KEPT + 5L * value.size());
      known = value.valueStream().allMatch(this::isSure);
      sure.put(value, known);
    }
    return known;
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
