package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Makes a solution look like a real message: it drops what is not needed, puts properties in the
 * schema's order, and tries the schema's examples and values that suit a property's name. Each
 * change is kept only if the message still shows the break.
 */
final class Witness {
  /** Each change is tested on the whole message, so a large one is polished only in part. */
  private static final int POLISH_STEPS = 100_000;

  private static final int SHALLOW = 3;

  private static final List<Map.Entry<Pattern, JsonNode>> BY_NAME = List.of(
      hint("e?mail", "ada@example.com"),
      hint("url|uri|link|href", "https://example.com/a"),
      hint("at|time|timestamp", "2026-03-01T10:00:00Z"),
      hint("date|day", "2026-03-01"),
      hint("currency|ccy", "EUR"),
      hint("country", "NO"),
      hint("city|location", "Oslo"),
      hint("locale|language", "en"),
      hint("phone|mobile", "+4722000000"),
      hint("name|author", "Ada"),
      hint("host|hostname|domain", "example.com"),
      hint("id|ref|reference|sku|code|key|no", "A-1042"),
      hint("id|uuid|target", "3f2b8c1e-7a4d-4e9b-8c55-0d6f1a2b3c4d"),
      Map.entry(Pattern.compile("amount|price|total"), IntNode.valueOf(100)));

  private final Translator translator;
  private final Domain goal;
  private final JsonNode message;
  private final long reserve;
  private final long polishUntil;

  private Witness(Translator translator, Domain goal, JsonNode solution) {
    this.translator = translator;
    this.goal = goal;
    this.reserve = translator.logic.budget.left() / 2;
    this.message = shallowest(solution).deepCopy();
    this.polishUntil = translator.logic.budget.left() - POLISH_STEPS;
  }

  static JsonNode polish(JsonNode solution, Domain goal, SchemaNode writer, Translator translator) {
    Witness witness = new Witness(translator, goal, solution);
    witness.visit(witness.message, Outline.of(writer), "");
    return witness.message;
  }

  /** In a recursive schema the first solution may have come by a long way round. */
  private JsonNode shallowest(JsonNode solution) {
    Logic logic = translator.logic;
    int depth = depth(solution);
    Solver solver = new Solver(logic, null);
    for (int levels = 1; depth > SHALLOW && levels < depth && hasRoom(); levels++) {
      solver = new Solver(logic, solver);
      JsonNode found = solver.solve(goal);
      if (found != null && Doubt.within(found, logic.budget).isEmpty()) {
        return found;
      }
    }
    return solution;
  }

  static int depth(JsonNode value) {
    return value.isContainer()
        ? 1 + value.valueStream().mapToInt(Witness::depth).max().orElse(0)
        : 0;
  }

  private void visit(JsonNode container, Outline outline, String name) {
    if (container instanceof ObjectNode object) {
      for (String key : List.copyOf(object.propertyNames())) {
        JsonNode value = object.get(key);
        if (canChange() && !holdsAfter(() -> object.remove(key), () -> object.set(key, value))) {
          improve(
              value,
              outline.member(object, key, translator.applicators),
              key,
              it -> object.set(key, it));
        }
      }
      Set<String> order = new LinkedHashSet<>(outline.names());
      order.addAll(object.propertyNames());
      order.stream().filter(object::has).forEach(key -> object.set(key, object.remove(key)));
    } else if (container instanceof ArrayNode array) {
      for (int i = 0; i < array.size() && canChange(); i++) {
        int index = i;
        translator.logic.budget.spend(Budget.KEPT);
        improve(
            array.get(i),
            outline.member(array, i, translator.applicators),
            name,
            it -> array.set(index, it));
      }
    }
  }

  private void improve(JsonNode value, Outline outline, String name, Consumer<JsonNode> set) {
    if (value.isContainer()) {
      visit(value, outline, name);
      return;
    }
    for (JsonNode candidate : candidates(outline, name)) {
      if (Kind.of(candidate) == Kind.of(value)
          && holdsAfter(() -> set.accept(candidate), () -> set.accept(value))) {
        return;
      }
    }
  }

  private static List<JsonNode> candidates(Outline outline, String name) {
    List<JsonNode> candidates = new ArrayList<>();
    outline.values("examples").forEach(examples -> examples.forEach(candidates::add));
    candidates.addAll(outline.values("default"));
    if (outline.values("format").isEmpty()) {
      String lastWord = name.replaceFirst("^.*(?:[_ .-]|(?<=[a-z0-9])(?=[A-Z]))", "");
      BY_NAME.stream()
          .filter(
              hint -> hint.getKey().matcher(lastWord.toLowerCase(Locale.ROOT)).matches())
          .forEach(hint -> candidates.add(hint.getValue()));
    }
    return candidates.stream()
        .filter(candidate -> !Translator.isHuge(candidate))
        .limit(10)
        .toList();
  }

  private boolean canChange() {
    return translator.logic.budget.left() > polishUntil && hasRoom();
  }

  /** Polish stops early rather than use up the budget. */
  private boolean hasRoom() {
    return translator.logic.budget.left() > reserve;
  }

  private boolean holdsAfter(Runnable change, Runnable undo) {
    change.run();
    boolean holds = Evaluation.holds(translator.logic, goal, message);
    if (!holds) {
      undo.run();
    }
    return holds;
  }

  private static Map.Entry<Pattern, JsonNode> hint(String lastWord, String value) {
    return Map.entry(Pattern.compile(lastWord), StringNode.valueOf(value));
  }
}
