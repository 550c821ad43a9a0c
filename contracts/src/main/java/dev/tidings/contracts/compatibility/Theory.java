package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.NullNode;

/** What a set of literals means for one JSON type. */
interface Theory {
  /** A value that meets all the literals, perhaps with doubts, or null if provably none does. */
  @Nullable
  JsonNode value();

  /** Whether one more literal would surely leave no value. This only shortens the search. */
  default boolean excludes(Literal literal) {
    return false;
  }

  static Theory of(Kind kind, Collection<Literal> literals, Solver solver) {
    return switch (kind) {
      case STRING -> new StringTheory(literals, solver.logic);
      case NUMBER -> new NumberTheory(literals, solver.logic);
      case OBJECT -> new ObjectTheory(literals, solver);
      case ARRAY -> new ArrayTheory(literals, solver);
      case NULL -> NullNode::getInstance;
      case BOOLEAN ->
        () -> {
          for (JsonNode value : new JsonNode[] {BooleanNode.TRUE, BooleanNode.FALSE}) {
            if (meetsAll(value, literals, solver.logic)) {
              return value;
            }
          }
          return null;
        };
    };
  }

  static boolean meetsAll(JsonNode value, Collection<Literal> literals, Logic logic) {
    Evaluation evaluation = new Evaluation(logic, value);
    for (Literal literal : literals) {
      if (!evaluation.meets(literal)) {
        return false;
      }
    }
    return true;
  }
}
