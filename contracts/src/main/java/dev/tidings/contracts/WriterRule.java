package dev.tidings.contracts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The rule that a writer sends only declared properties.
 *
 * <p>At each object, gather the subschemas that apply. If one has {@code properties} and none has
 * {@code additionalProperties} or {@code unevaluatedProperties}, each key must be in
 * {@code properties}, match {@code patternProperties}, or be {@code required}.
 *
 * <p>What follows from a set of subschemas is worked out once, as a {@link Place}, so that most of
 * a check is one map look-up for each key. A part of the message where the rule cannot apply is
 * never visited.
 */
final class WriterRule {
  /** Branches can combine in more ways than are worth keeping. */
  private static final int MAX_PLACES = 5_000;

  private final List<Resource> scope;
  private final Map<Set<SchemaNode>, Place> places = new ConcurrentHashMap<>();
  private final AtomicLong kept = new AtomicLong();
  private final Set<SchemaNode> restricting;
  private final Place start;

  WriterRule(SchemaNode root) {
    this.scope = List.of(root.resource());
    this.restricting = restricting(root);
    this.start = place(List.of(root));
  }

  static Violation undeclared(
      String path, String name, String rule, JsonNode value, Collection<String> declared) {
    List<String> others = declared.stream().filter(other -> !other.equals(name)).toList();
    return new Violation(
        Violation.pathOf(path, name),
        rule,
        Excerpt.of(value),
        "is not a declared property" + Spelling.hint(name, others));
  }

  /**
   * The undeclared properties. In a message that is not valid, no branch may match, so branches are
   * left alone.
   */
  List<Violation> check(JsonNode message, boolean valid) {
    if (start.isFree) {
      return List.of();
    }
    Walk walk = new Walk(valid);
    try {
      walk.visit(start, message);
    } catch (TooCostly e) {
      return List.of(Validation.tooCostly(e, message));
    }
    return walk.violations;
  }

  /** The subschemas at or under which the rule can apply. */
  private Set<SchemaNode> restricting(SchemaNode root) {
    Map<SchemaNode, List<SchemaNode>> parents = new HashMap<>(Map.of(root, new ArrayList<>()));
    Deque<SchemaNode> todo = new ArrayDeque<>(List.of(root));
    while (!todo.isEmpty()) {
      SchemaNode schema = todo.pop();
      List<SchemaNode> next = new ArrayList<>(schema.inPlace());
      next.addAll(references(schema));
      SchemaNode.DESCENDING.forEach(keyword -> next.addAll(schema.subschemas(keyword)));
      for (SchemaNode child : next) {
        if (!parents.containsKey(child)) {
          todo.push(child);
        }
        parents.computeIfAbsent(child, unused -> new ArrayList<>()).add(schema);
      }
    }
    return closure(
        parents.keySet().stream()
            .filter(schema -> schema.has("properties") && !speaksOfOthers(schema))
            .toList(),
        schema -> parents.getOrDefault(schema, List.of()));
  }

  private static boolean speaksOfOthers(SchemaNode schema) {
    return schema.has("additionalProperties") || schema.has("unevaluatedProperties");
  }

  private List<SchemaNode> references(SchemaNode schema) {
    return schema.targets().keySet().stream()
        .map(keyword -> schema.target(keyword, scope))
        .toList();
  }

  private Place place(Collection<SchemaNode> schemas) {
    Set<SchemaNode> gathered = gather(schemas);
    Place known = places.get(gathered);
    if (known == null) {
      known = new Place(gathered, Set.of());
      if (kept.incrementAndGet() < MAX_PLACES) {
        places.put(gathered, known);
      }
    }
    return known;
  }

  /** These subschemas and those that always apply with them. */
  private Set<SchemaNode> gather(Collection<SchemaNode> schemas) {
    return closure(
        schemas,
        schema -> Stream.concat(references(schema).stream(), schema.subschemas("allOf").stream())
            .toList());
  }

  private static Set<SchemaNode> closure(
      Collection<SchemaNode> start, Function<SchemaNode, List<SchemaNode>> next) {
    Set<SchemaNode> found = new LinkedHashSet<>();
    Deque<SchemaNode> todo = new ArrayDeque<>(start);
    while (!todo.isEmpty()) {
      SchemaNode schema = todo.pop();
      if (found.add(schema)) {
        todo.addAll(next.apply(schema));
      }
    }
    return found;
  }

  /** The subschemas of one schema that apply to some values only. */
  private static final class Branches {
    private final List<SchemaNode> anyOf;
    private final List<SchemaNode> oneOf;
    private final List<SchemaNode> condition;
    private final List<SchemaNode> then;
    private final List<SchemaNode> otherwise;
    private final Map<String, SchemaNode> dependents;

    Branches(SchemaNode schema) {
      anyOf = schema.subschemas("anyOf");
      oneOf = schema.subschemas("oneOf");
      condition = schema.subschemas("if");
      then = schema.subschemas("then");
      otherwise = schema.subschemas("else");
      dependents = schema.dependents();
    }

    boolean isEmpty() {
      return anyOf.isEmpty() && oneOf.isEmpty() && condition.isEmpty() && dependents.isEmpty();
    }

    void addTaken(JsonNode value, List<SchemaNode> taken) {
      for (SchemaNode branch : anyOf) {
        if (branch.accepts(value)) {
          taken.add(branch);
        }
      }
      for (SchemaNode branch : oneOf) {
        if (branch.accepts(value)) {
          taken.add(branch);
          break;
        }
      }
      if (!condition.isEmpty()) {
        boolean passes = condition.get(0).accepts(value);
        taken.addAll(passes ? condition : otherwise);
        taken.addAll(passes ? then : List.of());
      }
      dependents.forEach((name, dependent) -> {
        if (value.has(name)) {
          taken.add(dependent);
        }
      });
    }
  }

  /** What follows from a set of subschemas that apply to one value. */
  private final class Place {
    private final Set<SchemaNode> schemas;
    private final boolean isFree;
    private final boolean isClosed;
    private final int tupleSize;
    private final List<Branches> branches;
    private final Set<String> declared = new LinkedHashSet<>();
    private final Map<String, Place> properties = new ConcurrentHashMap<>();
    private final Map<Integer, Place> items = new ConcurrentHashMap<>();
    private final Map<List<SchemaNode>, Place> variants = new ConcurrentHashMap<>();
    private final boolean hasPatterns;
    private volatile @Nullable Place others;

    Place(Set<SchemaNode> schemas, Set<SchemaNode> decided) {
      this.schemas = schemas;
      isFree = schemas.stream().noneMatch(restricting::contains);
      isClosed = schemas.stream().anyMatch(schema -> schema.has("properties"))
          && schemas.stream().noneMatch(WriterRule::speaksOfOthers);
      hasPatterns = schemas.stream().anyMatch(schema -> schema.has("patternProperties"));
      tupleSize =
          schemas.stream().mapToInt(schema -> schema.tuple().size()).max().orElse(0);
      branches = schemas.stream()
          .filter(schema -> !decided.contains(schema))
          .map(Branches::new)
          .filter(each -> !each.isEmpty())
          .toList();
      for (SchemaNode schema : schemas) {
        declared.addAll(schema.keyword("properties").propertyNames());
        schema.keyword("required").forEach(name -> declared.add(name.stringValue()));
      }
    }

    /** This place with the branches that the value takes, which may have branches of their own. */
    Place decide(JsonNode value) {
      List<SchemaNode> taken = new ArrayList<>();
      branches.forEach(each -> each.addTaken(value, taken));
      Place known = variants.get(taken);
      if (known == null) {
        Set<SchemaNode> all = new LinkedHashSet<>(schemas);
        all.addAll(gather(taken));
        known = new Place(all, schemas);
        if (kept.incrementAndGet() < MAX_PLACES) {
          variants.put(taken, known);
        }
      }
      return known;
    }

    boolean allows(String name) {
      return !isClosed
          || declared.contains(name)
          || schemas.stream().anyMatch(schema -> !schema.declaring(name).isEmpty());
    }

    Place property(String name) {
      Place known = properties.get(name);
      if (known != null) {
        return known;
      }
      if (declared.contains(name)) {
        return properties.computeIfAbsent(name, this::findProperty);
      }
      known = others;
      if (known == null || hasPatterns) {
        known = findProperty(name);
        others = known;
      }
      return known;
    }

    private Place findProperty(String name) {
      return under("unevaluatedProperties", schema -> {
        List<SchemaNode> declaring = schema.declaring(name);
        return declaring.isEmpty() ? schema.subschemas("additionalProperties") : declaring;
      });
    }

    Place item(int index) {
      return items.computeIfAbsent(
          Math.min(index, tupleSize),
          at -> under(
              "unevaluatedItems",
              schema ->
                  at < schema.tuple().size() ? List.of(schema.tuple().get(at)) : schema.rest()));
    }

    /**
     * The place of a member. A schema's {@code unevaluated} keyword takes it if nothing within that
     * schema does.
     */
    private Place under(String unevaluated, Function<SchemaNode, List<SchemaNode>> evaluating) {
      List<SchemaNode> found = new ArrayList<>();
      for (SchemaNode schema : schemas) {
        found.addAll(evaluating.apply(schema));
        if (schema.has(unevaluated)
            && within(schema).stream()
                .allMatch(inner -> evaluating.apply(inner).isEmpty()
                    && (inner.equals(schema) || !inner.has(unevaluated)))) {
          found.addAll(schema.subschemas(unevaluated));
        }
      }
      return place(found);
    }

    private Set<SchemaNode> within(SchemaNode outer) {
      return closure(
          List.of(outer),
          schema -> Stream.concat(schema.inPlace().stream(), references(schema).stream())
              .filter(schemas::contains)
              .toList());
    }
  }

  /** One pass over one message. */
  private static final class Walk {
    private final boolean valid;
    private final List<Violation> violations = new ArrayList<>();
    private final Deque<Object> path = new ArrayDeque<>();

    Walk(boolean valid) {
      this.valid = valid;
    }

    void visit(Place at, JsonNode value) {
      if (at.isFree || (!valid && !at.branches.isEmpty())) {
        return;
      }
      if (path.size() > Json.MAX_DEPTH) {
        throw new TooCostly("it is nested more than " + Json.MAX_DEPTH + " levels deep");
      }
      Place place = at;
      while (!place.branches.isEmpty()) {
        place = place.decide(value);
      }
      for (Map.Entry<String, JsonNode> property : value.properties()) {
        String name = property.getKey();
        if (!place.allows(name)) {
          if (violations.size() < Violation.LIMIT) {
            violations.add(
                undeclared(path(), name, "declared", property.getValue(), place.declared));
          }
        } else if (property.getValue().isContainer()) {
          descend(name, place.property(name), property.getValue());
        }
      }
      for (int i = 0; value.isArray() && i < value.size(); i++) {
        if (value.get(i).isContainer()) {
          descend(i, place.item(i), value.get(i));
        }
      }
    }

    private void descend(Object step, Place place, JsonNode value) {
      path.addLast(step);
      visit(place, value);
      path.removeLast();
    }

    private String path() {
      String text = "$";
      for (Object step : path) {
        text = step instanceof String name ? Violation.pathOf(text, name) : text + "[" + step + "]";
      }
      return text;
    }
  }
}
