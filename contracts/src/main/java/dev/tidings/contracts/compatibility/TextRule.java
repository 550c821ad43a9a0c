package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Json;
import dev.tidings.contracts.SchemaNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/** A pattern or a format: a test of strings, and automata that bound what it accepts. */
final class TextRule {
  private final String name;
  private final List<String> samples;
  private final Function<Budget, Bounds> source;
  private final Supplier<Predicate<String>> validator;

  // Worked out when first needed. Threads that share a rule may each do so, to the same effect.
  private volatile @Nullable Bounds bounds;
  private volatile @Nullable Predicate<String> test;

  /** The rule accepts every string of the inner language, and none outside the outer one. */
  record Bounds(Language inner, Language outer) {
    static final Bounds UNKNOWN = new Bounds(Language.NONE, Language.ALL);
  }

  TextRule(
      String name,
      List<String> samples,
      Function<Budget, Bounds> source,
      Supplier<Predicate<String>> validator) {
    this.name = name;
    this.samples = samples;
    this.source = source;
    this.validator = validator;
  }

  static TextRule pattern(String pattern) {
    return new TextRule(
        "pattern " + StringNode.valueOf(pattern),
        List.of(),
        budget -> Patterns.bounds(pattern, budget),
        () -> {
          String schema =
              Json.mapper().createObjectNode().put("pattern", pattern).toString();
          SchemaNode node = Contracts.of(Map.of("p/1.0.json", schema))
              .get(ContractId.parse("p:1.0"))
              .root();
          return text -> node.accepts(StringNode.valueOf(text));
        });
  }

  /** Strings of the kind that people would expect to see. */
  List<String> samples() {
    return samples;
  }

  Bounds bounds(Budget budget) {
    Bounds known = bounds;
    if (known == null) {
      known = source.apply(budget);
      bounds = known;
    }
    return known;
  }

  boolean isExact(Budget budget) {
    return bounds(budget).inner.equals(bounds(budget).outer);
  }

  boolean accepts(String text, Budget budget) {
    budget.spend(1L + text.length() / 8);
    if (samples.contains(text) || bounds(budget).inner.contains(text)) {
      return true;
    }
    if (!bounds(budget).outer.contains(text)) {
      return false;
    }
    budget.spend(100L + text.length());
    Predicate<String> known = test;
    if (known == null) {
      known = validator.get();
      test = known;
    }
    return known.test(text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TextRule rule && name.equals(rule.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return Explanation.excerpt(name, 200);
  }
}
