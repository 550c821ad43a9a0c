package dev.tidings.contracts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** A formula over subschemas, by which a {@link Shape} says what applies at its place. */
sealed interface Term {
  Term ANYTHING = new All(Set.of());

  /** A subschema, with all that it applies in place. */
  record Whole(SchemaNode schema) implements Term {}

  /** A subschema's own keywords alone. */
  record Own(SchemaNode schema) implements Term {}

  record All(Set<Term> parts) implements Term {}

  record Any(Set<Term> parts) implements Term {}

  static Term of(List<SchemaNode> schemas) {
    return all(wholes(schemas));
  }

  static Term all(List<Term> terms) {
    Set<Term> parts = new LinkedHashSet<>();
    terms.forEach(term -> parts.addAll(term instanceof All all ? all.parts() : Set.of(term)));
    return parts.size() == 1 ? parts.iterator().next() : new All(parts);
  }

  static Term any(List<Term> terms) {
    Set<Term> parts = new LinkedHashSet<>();
    terms.forEach(term -> parts.addAll(term instanceof Any any ? any.parts() : Set.of(term)));
    return parts.size() == 1 ? parts.iterator().next() : new Any(parts);
  }

  static List<Term> wholes(List<SchemaNode> schemas) {
    return schemas.stream().<Term>map(Whole::new).toList();
  }

  private static Term expand(SchemaNode schema) {
    List<Term> parts = new ArrayList<>(List.of(
        new Own(schema),
        of(List.copyOf(schema.targets().values())),
        of(schema.subschemas("allOf"))));
    for (String choice : List.of("anyOf", "oneOf")) {
      if (schema.has(choice)) {
        parts.add(any(wholes(schema.subschemas(choice))));
      }
    }
    if (schema.has("if")) {
      Term passing = all(List.of(of(schema.subschemas("if")), of(schema.subschemas("then"))));
      parts.add(any(List.of(passing, of(schema.subschemas("else")))));
    }
    schema
        .dependents()
        .values()
        .forEach(dependent -> parts.add(any(List.of(new Whole(dependent), ANYTHING))));
    return all(parts);
  }

  /**
   * Works out one fact about a formula from the same fact about its parts, visiting each subschema
   * once.
   */
  final class Fold<R> {
    private final Function<SchemaNode, R> own;
    private final Function<List<R>, R> all;
    private final Function<List<R>, R> any;
    private final Predicate<Term> possible;
    private final Map<SchemaNode, R> known = new HashMap<>();

    /** Alternatives that are not {@code possible} are left out. */
    Fold(
        Function<SchemaNode, R> own,
        Function<List<R>, R> all,
        Function<List<R>, R> any,
        Predicate<Term> possible) {
      this.own = own;
      this.all = all;
      this.any = any;
      this.possible = possible;
    }

    R over(Term term) {
      if (term instanceof Own leaf) {
        return own.apply(leaf.schema());
      }
      if (term instanceof All each) {
        return all.apply(each.parts().stream().map(this::over).toList());
      }
      if (term instanceof Any some) {
        return any.apply(some.parts().stream().filter(possible).map(this::over).toList());
      }
      SchemaNode schema = ((Whole) term).schema();
      R result = known.get(schema);
      if (result == null) {
        result = over(expand(schema));
        known.put(schema, result);
      }
      return result;
    }
  }
}
