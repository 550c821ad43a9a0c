package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Junction;
import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds a value of one JSON type that meets a formula. It takes on what must hold, asks the type's
 * {@link Theory} for a value, and branches on a choice that this value fails or that has led to
 * dead ends. So choices that have nothing to do with a change are seldom opened.
 */
final class Search {
  private final Solver solver;
  private final Logic logic;
  private final Kind kind;

  /** How often each choice led to a dead end. Trying those first avoids repeating a failure. */
  private final Map<Junction, Integer> failures = new HashMap<>();

  Search(Solver solver, Kind kind) {
    this.solver = solver;
    this.logic = solver.logic;
    this.kind = kind;
  }

  @Nullable
  JsonNode find(Formula formula) {
    Branch root = new Branch(Set.of(), Set.of(), Set.of());
    return root.assume(formula) ? root.explore() : null;
  }

  private final class Branch {
    private final Set<Formula> assumed;
    private final Set<Literal> literals;
    private final Set<Junction> choices;
    private final Map<Formula, Boolean> excluded = new HashMap<>();
    private @Nullable Theory theory;

    Branch(Set<Formula> assumed, Set<Literal> literals, Set<Junction> choices) {
      logic.budget.spend(5 + 3L * assumed.size());
      this.assumed = new LinkedHashSet<>(assumed);
      this.literals = new LinkedHashSet<>(literals);
      this.choices = new LinkedHashSet<>(choices);
    }

    /** Takes on a formula; false if it plainly contradicts this branch. */
    boolean assume(Formula given) {
      logic.budget.spend(1);
      Formula formula = logic.expand(given);
      if (formula.equals(Logic.FALSE) || assumed.contains(formula.negation)) {
        return false;
      }
      if (!assumed.add(formula)) {
        return true;
      }
      if (formula instanceof Literal literal) {
        literals.add(literal);
        return true;
      }
      Junction junction = (Junction) formula;
      if (junction.all) {
        return junction.parts.stream().allMatch(this::assume);
      }
      choices.add(junction);
      return true;
    }

    @Nullable
    JsonNode explore() {
      List<Junction> settled = new ArrayList<>();
      JsonNode value = propagate(settled) ? value() : null;
      if (value == null) {
        settled.forEach(choice -> failures.merge(choice, 1, Integer::sum));
        return null;
      }
      Junction choice = next(value);
      if (choice == null) {
        return value;
      }
      choices.remove(choice);
      JsonNode doubtful = null;
      for (Formula option : choice.parts) {
        if (isExcluded(option)) {
          continue;
        }
        Branch branch = new Branch(assumed, literals, choices);
        JsonNode found = branch.assume(option) ? branch.explore() : null;
        if (found != null && (solver.isSure(found) || !solver.isSure(value))) {
          return found;
        }
        doubtful = doubtful == null ? found : doubtful;
      }
      failures.merge(choice, 1, Integer::sum);
      return doubtful;
    }

    /** Settles each choice that has one option left; false if one has none. */
    private boolean propagate(List<Junction> settled) {
      for (boolean again = true; again; ) {
        again = false;
        theory = null;
        excluded.clear();
        for (Junction choice : List.copyOf(choices)) {
          if (choice.parts.stream().anyMatch(assumed::contains)) {
            choices.remove(choice);
            continue;
          }
          List<Formula> options = firstTwoOptions(choice);
          if (options.size() < 2) {
            choices.remove(choice);
            settled.add(choice);
            again = true;
            if (options.isEmpty() || !assume(options.get(0))) {
              return false;
            }
          }
        }
      }
      return true;
    }

    private List<Formula> firstTwoOptions(Junction choice) {
      List<Formula> options = new ArrayList<>(2);
      for (int i = 0; i < choice.parts.size() && options.size() < 2; i++) {
        if (!isExcluded(choice.parts.get(i))) {
          options.add(choice.parts.get(i));
        }
      }
      return options;
    }

    private boolean isExcluded(Formula formula) {
      logic.budget.spend(1);
      if (assumed.contains(formula.negation)) {
        return true;
      }
      Boolean result = excluded.get(formula);
      if (result == null) {
        if (formula instanceof Junction junction) {
          result = junction.all
              ? junction.parts.stream().anyMatch(this::isExcluded)
              : junction.parts.stream().allMatch(this::isExcluded);
        } else {
          Formula expanded = logic.expand(formula);
          result = expanded.equals(formula)
              ? theory().excludes((Literal) formula)
              : isExcluded(expanded);
        }
        excluded.put(formula, result);
      }
      return result;
    }

    private Theory theory() {
      if (theory == null) {
        logic.budget.spend(literals.size());
        List<Literal> understood = literals.stream()
            .filter(literal -> !(literal.atom instanceof Atom.Opaque))
            .toList();
        theory = Theory.of(kind, understood, solver);
      }
      return theory;
    }

    private @Nullable JsonNode value() {
      JsonNode value = theory().value();
      for (Literal literal : literals) {
        if (value != null && literal.atom instanceof Atom.Opaque opaque) {
          return Doubt.because(opaque.reason);
        }
      }
      return value;
    }

    /** The choice to branch on, or null if the value meets them all. */
    private @Nullable Junction next(JsonNode value) {
      Evaluation evaluation = new Evaluation(logic, value);
      if (choices.stream().allMatch(evaluation::meets)) {
        return null;
      }
      return choices.stream()
          .filter(choice -> failures.containsKey(choice) || !evaluation.meets(choice))
          .max(Comparator.comparingDouble(this::urgency))
          .orElseThrow();
    }

    /**
     * Dead ends count first, and then width: the widest choice is mostly how the reader refuses.
     */
    private double urgency(Junction choice) {
      return failures.getOrDefault(choice, 0) - 1.0 / choice.parts.size();
    }
  }
}
