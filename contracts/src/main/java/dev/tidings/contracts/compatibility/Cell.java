package dev.tidings.contracts.compatibility;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A piece of a partition. No cut tells its values apart, so any of them will do for another. */
final class Cell {
  final Domain domain;

  /** Which of the cuts hold this piece. */
  final BitSet within;

  private final Solver solver;
  private final List<JsonNode> values = new ArrayList<>();
  private final Set<Domain> taken = new LinkedHashSet<>();

  Cell(Solver solver, Domain domain, BitSet within) {
    this.solver = solver;
    this.domain = domain;
    this.within = within;
  }

  /** The nth of its distinct values, counted from 0, or null if it has too few. */
  @Nullable
  JsonNode value(int n) {
    while (values.size() <= n) {
      JsonNode next = another();
      if (next == null || !solver.isSure(next)) {
        return next;
      }
      values.add(next);
      taken.add(solver.logic.exactly(next));
    }
    return values.get(n);
  }

  private @Nullable JsonNode another() {
    Logic logic = solver.logic;
    // Numbering the first value is far cheaper than solving for one unlike all the others.
    for (JsonNode guess :
        values.isEmpty() ? List.<JsonNode>of() : numbered(values.get(0), values.size())) {
      if (Evaluation.holds(logic, domain, guess) && !taken.contains(logic.exactly(guess))) {
        return guess;
      }
    }
    return solver.solve(logic.and(domain, logic.not(logic.anyOf(List.copyOf(taken)))));
  }

  /** A few copies of the value, each with the number worked into one of its strings or numbers. */
  private static List<JsonNode> numbered(JsonNode value, int n) {
    Stream<JsonNode> copies = Stream.empty();
    if (value.isString()) {
      String text = value.stringValue();
      String stem =
          text.substring(0, Math.max(0, text.length() - Integer.toString(n).length()));
      copies = Stream.of(StringNode.valueOf(text + n), StringNode.valueOf(stem + n));
    } else if (value.isNumber()) {
      copies = Stream.of(DecimalNode.valueOf(value.decimalValue().add(BigDecimal.valueOf(n))));
    } else if (value instanceof ObjectNode object) {
      copies = object.propertyNames().stream()
          .flatMap(name ->
              numbered(object.get(name), n).stream().map(it -> object.deepCopy().set(name, it)));
    } else if (value instanceof ArrayNode array) {
      copies = IntStream.range(0, array.size())
          .boxed()
          .flatMap(
              i -> numbered(array.get(i), n).stream().map(it -> array.deepCopy().set(i, it)));
    }
    return copies.limit(8).toList();
  }
}
