package dev.tidings.contracts.compatibility;

import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.POJONode;

/**
 * Stands in for a value that may exist but could not be built. It travels inside the JSON tree, so
 * a doubt matters only if the witness needs that part.
 */
record Doubt(String reason) {
  static JsonNode because(String reason) {
    return new POJONode(new Doubt(reason));
  }

  static boolean is(JsonNode value) {
    return value instanceof POJONode;
  }

  /** The first doubt anywhere in the value. */
  static Optional<Doubt> within(JsonNode value, Budget budget) {
    // Parts are shared, so a value can be far larger than the work that made it. It pays here.
    budget.spend(value.isContainer() ? Budget.KEPT : 1 + value.stringValue("").length() / 2);
    if (value instanceof POJONode node) {
      return Optional.of((Doubt) node.getPojo());
    }
    for (JsonNode child : value) {
      Optional<Doubt> doubt = within(child, budget);
      if (doubt.isPresent()) {
        return doubt;
      }
    }
    return Optional.empty();
  }
}
