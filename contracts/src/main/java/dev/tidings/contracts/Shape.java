package dev.tidings.contracts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * What may stand at one place in a message, in outline: references, {@code allOf}, {@code anyOf},
 * {@code oneOf} and conditionals are merged, and {@code not} is left out. It is worked out on
 * demand, so a recursive schema gives a shape with no end; shapes that come from the same
 * subschemas are equal.
 */
public final class Shape {
  private static final Shape ANY = new Shape(Term.ANYTHING);

  private final Term term;

  private Shape(Term term) {
    this.term = term;
  }

  /** The shape that allows everything. */
  public static Shape any() {
    return ANY;
  }

  static Shape of(SchemaNode schema) {
    return new Shape(new Term.Whole(schema));
  }

  /** The possible types. With {@code NUMBER}, which includes it, {@code INTEGER} is not listed. */
  public Set<JsonType> types() {
    Set<JsonType> types = EnumSet.noneOf(JsonType.class);
    types.addAll(typeFold().over(term));
    if (types.contains(JsonType.NUMBER)) {
      types.remove(JsonType.INTEGER);
    }
    return Collections.unmodifiableSet(types);
  }

  /** Whether a value of this type may stand here. Where a number may, so may an integer. */
  public boolean allows(JsonType type) {
    return typeFold().over(term).contains(type);
  }

  /** The properties that some branch names, in the schema's order. */
  public Map<String, Shape> properties() {
    Map<String, Shape> properties = new LinkedHashMap<>();
    names().forEach(name -> property(name).ifPresent(shape -> properties.put(name, shape)));
    return Collections.unmodifiableMap(properties);
  }

  /** The properties that every object here has. */
  public Set<String> required() {
    return Collections.unmodifiableSet(fold(
        JsonType.OBJECT,
        Shape::requiredBy,
        Shape::union,
        sets -> sets.isEmpty() ? Set.<String>of() : intersection(sets)));
  }

  /**
   * A property that is declared, or allowed as a key of a map or a free-form object; empty if no
   * writer may send it.
   */
  public Optional<Shape> property(String name) {
    return member(
        schema -> {
          List<SchemaNode> declaring = schema.declaring(name);
          return Claim.of(
              declaring.isEmpty() ? schema.subschemas("additionalProperties") : declaring);
        },
        () -> schemas().stream().anyMatch(schema -> requiredBy(schema).contains(name)));
  }

  /**
   * The values under keys that are not named, as in a map; empty if no writer may send such a key.
   */
  public Optional<Shape> otherProperties() {
    return member(
        schema -> {
          List<SchemaNode> others = new ArrayList<>(schema.subschemas("patternProperties"));
          others.addAll(schema.subschemas("additionalProperties"));
          return others.isEmpty() ? Claim.NONE : new Claim(Term.any(Term.wholes(others)), true);
        },
        () -> false);
  }

  private Optional<Shape> member(
      Function<SchemaNode, Claim> claimOf, Supplier<Boolean> isRequired) {
    if (!allows(JsonType.OBJECT)) {
      return Optional.empty();
    }
    Term found = fold(JsonType.OBJECT, claimOf, Claim::all, Claim::any).term();
    if (found == null) {
      found = unevaluated("unevaluatedProperties");
    }
    if (found == null) {
      boolean closed = fold(
          JsonType.OBJECT,
          schema -> schema.has("properties"),
          each -> each.contains(true),
          each -> !each.contains(false));
      return closed && !isRequired.get() ? Optional.empty() : Optional.of(ANY);
    }
    return Optional.of(new Shape(found)).filter(shape -> !shape.types().isEmpty());
  }

  /**
   * This shape without the alternatives in which a property cannot be the given string, as in a
   * tagged union.
   */
  public Shape where(String property, String value) {
    Predicate<Term> possible = part -> new Shape(part)
        .property(property)
        .filter(shape -> shape
            .values()
            .map(values -> values.contains(JsonNodeFactory.instance.stringNode(value)))
            .orElse(true))
        .isPresent();
    return new Shape(new Term.Fold<Term>(
            Term.Own::new,
            Term::all,
            Term::any,
            part -> possible.test(part) || new Shape(part).isSilentOn(property))
        .over(term));
  }

  private boolean isSilentOn(String property) {
    return allows(JsonType.OBJECT) && !names().contains(property);
  }

  /** What any item of an array here may be. */
  public Shape items() {
    Term found = fold(
            JsonType.ARRAY,
            schema -> {
              List<Term> items = new ArrayList<>(Term.wholes(schema.tuple()));
              items.addAll(Term.wholes(schema.rest()));
              return items.isEmpty() ? Claim.NONE : new Claim(Term.any(items), true);
            },
            Claim::all,
            Claim::any)
        .term();
    List<Term> parts = Stream.of(found, unevaluated("unevaluatedItems"))
        .filter(Objects::nonNull)
        .toList();
    return parts.isEmpty() ? ANY : new Shape(Term.any(parts));
  }

  /** The only values that may stand here, if {@code enum} or {@code const} lists them. */
  public Optional<List<JsonNode>> values() {
    Set<JsonType> types = typeFold().over(term);
    Map<String, JsonNode> byText = new HashMap<>();
    Function<Iterable<JsonNode>, Optional<Set<String>>> listed = values -> {
      Set<String> texts = new LinkedHashSet<>();
      for (JsonNode value : values) {
        texts.add(Numbers.canonical(value));
        byText.putIfAbsent(Numbers.canonical(value), value);
      }
      return Optional.of(texts);
    };
    return new Term.Fold<Optional<Set<String>>>(
            schema -> {
              Set<JsonType> own = typesOf(schema);
              if (own.isEmpty()) {
                return listed.apply(List.of());
              }
              if (schema.has("const") || schema.has("enum")) {
                return listed.apply(valuesOf(schema));
              }
              return own.equals(Set.of(JsonType.NULL))
                  ? listed.apply(List.of(JsonNodeFactory.instance.nullNode()))
                  : Optional.empty();
            },
            each ->
                Optional.of(present(each)).filter(sets -> !sets.isEmpty()).map(Shape::intersection),
            each -> Optional.of(present(each))
                .filter(sets -> sets.size() == each.size())
                .map(Shape::union),
            any -> true)
        .over(term)
        .map(texts -> texts.stream()
            .map(byText::get)
            .filter(value -> types.contains(JsonType.of(value)))
            .toList());
  }

  /** The {@code format} that every string here has. */
  public Optional<String> format() {
    return fold(
            JsonType.STRING,
            schema -> schema.keyword("format").stringValueOpt(),
            each -> present(each).stream().findFirst(),
            each -> Set.copyOf(each).size() == 1 ? each.get(0) : Optional.<String>empty())
        .or(() -> allows(JsonType.STRING) ? Optional.empty() : first("format"));
  }

  /** The nearest {@code description}. */
  public Optional<String> description() {
    return first("description");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && term.equals(shape.term);
  }

  @Override
  public int hashCode() {
    return term.hashCode();
  }

  /** The types, such as {@code string or null}. */
  @Override
  public String toString() {
    List<String> names = types().stream()
        .sorted(Comparator.comparing(type -> type == JsonType.NULL))
        .map(JsonType::toString)
        .toList();
    return names.size() == JsonType.values().length - 1
        ? "anything"
        : names.isEmpty() ? "nothing" : String.join(" or ", names);
  }

  Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    Set<SchemaNode> schemas = schemas();
    schemas.forEach(schema -> names.addAll(schema.keyword("properties").propertyNames()));
    schemas.forEach(schema -> names.addAll(requiredBy(schema)));
    return names;
  }

  private Optional<String> first(String keyword) {
    return schemas().stream()
        .flatMap(schema -> schema.json().path(keyword).stringValueOpt().stream())
        .findFirst();
  }

  private @Nullable Term unevaluated(String keyword) {
    List<SchemaNode> found = schemas().stream()
        .flatMap(schema -> schema.subschemas(keyword).stream())
        .toList();
    return found.isEmpty() ? null : Term.any(Term.wholes(found));
  }

  private Set<SchemaNode> schemas() {
    return new Term.Fold<Set<SchemaNode>>(Set::of, Shape::union, Shape::union, any -> true)
        .over(term);
  }

  /** Folds over the alternatives that allow a type. */
  private <R> R fold(
      JsonType type,
      Function<SchemaNode, R> own,
      Function<List<R>, R> all,
      Function<List<R>, R> any) {
    Term.Fold<Set<JsonType>> types = typeFold();
    return new Term.Fold<>(own, all, any, part -> types.over(part).contains(type)).over(term);
  }

  private static Term.Fold<Set<JsonType>> typeFold() {
    return new Term.Fold<>(
        Shape::typesOf,
        each -> each.isEmpty() ? EnumSet.allOf(JsonType.class) : intersection(each),
        Shape::union,
        any -> true);
  }

  private static Set<JsonType> typesOf(SchemaNode schema) {
    if (!schema.json().booleanValue(true)) {
      return Set.of();
    }
    Set<JsonType> types = schema.has("type")
        ? JsonType.admittedBy(schema.keyword("type"))
        : EnumSet.allOf(JsonType.class);
    if (schema.has("const") || schema.has("enum")) {
      types.retainAll(valuesOf(schema).stream().map(JsonType::of).collect(Collectors.toSet()));
    }
    return types;
  }

  private static List<JsonNode> valuesOf(SchemaNode schema) {
    return schema.has("const")
        ? List.of(schema.keyword("const"))
        : schema.keyword("enum").valueStream().toList();
  }

  private static Set<String> requiredBy(SchemaNode schema) {
    return schema
        .keyword("required")
        .valueStream()
        .map(JsonNode::stringValue)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static <T> List<T> present(List<Optional<T>> optionals) {
    return optionals.stream().flatMap(Optional::stream).toList();
  }

  private static <T> Set<T> union(List<Set<T>> sets) {
    Set<T> union = new LinkedHashSet<>();
    sets.forEach(union::addAll);
    return union;
  }

  private static <T> Set<T> intersection(List<Set<T>> sets) {
    Set<T> common = new LinkedHashSet<>(sets.get(0));
    sets.forEach(common::retainAll);
    return common;
  }

  /**
   * What a formula says of a member: nothing, something on some of its branches, or something on
   * all of them.
   */
  private record Claim(@Nullable Term term, boolean always) {
    static final Claim NONE = new Claim(null, false);

    static Claim of(List<SchemaNode> schemas) {
      return schemas.isEmpty() ? NONE : new Claim(Term.of(schemas), true);
    }

    /** What one branch adds does not narrow what holds on all. */
    static Claim all(List<Claim> claims) {
      List<Term> certain = terms(claims.stream().filter(Claim::always).toList());
      if (!certain.isEmpty()) {
        return new Claim(Term.all(certain), true);
      }
      return terms(claims).isEmpty() ? NONE : new Claim(Term.any(terms(claims)), false);
    }

    static Claim any(List<Claim> claims) {
      return terms(claims).isEmpty()
          ? NONE
          : new Claim(Term.any(terms(claims)), claims.stream().allMatch(Claim::always));
    }

    private static List<Term> terms(List<Claim> claims) {
      return claims.stream().map(Claim::term).filter(Objects::nonNull).toList();
    }
  }
}
