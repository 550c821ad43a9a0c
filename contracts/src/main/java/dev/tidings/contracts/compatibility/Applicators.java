package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Says which subschemas apply to a value, and to its members. Both the writer's rule and the
 * unevaluated keywords depend on that.
 */
final class Applicators {
  private final Translator translator;
  private final Solver solver;
  private final Logic logic;
  private final Map<Place, Map<SchemaNode, Formula>> applied = new HashMap<>();
  private final Map<SchemaNode, Set<String>> required = new HashMap<>();

  private record Place(SchemaNode schema, Kind kind) {}

  Applicators(Translator translator, Solver solver) {
    this.translator = translator;
    this.solver = solver;
    this.logic = solver.logic;
  }

  /** The subschemas that apply to a valid value of this kind, each with its condition. */
  Map<SchemaNode, Formula> applied(SchemaNode schema, Kind kind) {
    Map<SchemaNode, Formula> known = applied.get(new Place(schema, kind));
    if (known == null) {
      known = new LinkedHashMap<>(Map.of(schema, Logic.TRUE));
      gather(branches(schema, kind), kind, known);
      applied.put(new Place(schema, kind), known);
    }
    return known;
  }

  /** Adds all that applies along with these subschemas, each of which has a condition. */
  void gather(Map<SchemaNode, Formula> schemas, Kind kind, Map<SchemaNode, Formula> into) {
    for (Map.Entry<SchemaNode, Formula> outer : schemas.entrySet()) {
      if (!outer.getValue().equals(Logic.FALSE)) {
        for (Map.Entry<SchemaNode, Formula> inner :
            applied(outer.getKey(), kind).entrySet()) {
          logic.budget.spend(5);
          into.merge(inner.getKey(), logic.and(outer.getValue(), inner.getValue()), logic::or);
        }
      }
    }
  }

  private Map<SchemaNode, Formula> branches(SchemaNode schema, Kind kind) {
    Map<SchemaNode, Formula> branches = new LinkedHashMap<>();
    schema.subschemas("allOf").forEach(part -> branches.put(part, Logic.TRUE));
    for (String keyword : List.of("anyOf", "oneOf", "if")) {
      for (SchemaNode branch : schema.subschemas(keyword)) {
        Formula matches = translator.domain(branch).get(kind);
        branches.put(branch, matches);
        if (keyword.equals("if")) {
          schema.subschemas("then").forEach(then -> branches.put(then, matches));
          schema.subschemas("else").forEach(it -> branches.put(it, logic.not(matches)));
        }
      }
    }
    if (kind == Kind.OBJECT) {
      schema.dependents().forEach((name, part) -> branches.put(part, logic.has(name)));
    }
    Keywords.references(schema).forEach(target -> branches.put(target, Logic.TRUE));
    return branches;
  }

  /** When something within a subschema evaluates the member before its unevaluated keyword. */
  Formula evaluates(SchemaNode schema, Member member) {
    return when(
        applied(schema, member.kind()),
        inner -> !member.subschemas().apply(inner).isEmpty()
            || (!inner.equals(schema) && inner.has(member.unevaluatedKeyword())));
  }

  /** When one of the applied subschemas passes the test. */
  Formula when(Map<SchemaNode, Formula> applied, Predicate<SchemaNode> test) {
    logic.budget.spend(applied.size());
    List<Formula> conditions = new ArrayList<>();
    applied.forEach((schema, condition) -> {
      if (test.test(schema)) {
        conditions.add(condition);
      }
    });
    return logic.any(conditions);
  }

  /** All members of an object or an array, in the groups that these subschemas tell apart. */
  List<Member> members(Collection<SchemaNode> schemas, Kind kind) {
    return kind == Kind.OBJECT ? properties(schemas) : items(schemas);
  }

  private List<Member> items(Collection<SchemaNode> schemas) {
    int head = schemas.stream().mapToInt(schema -> schema.tuple().size()).max().orElse(0);
    List<Member> members = new ArrayList<>();
    for (int i = 0; i <= head; i++) {
      int index = i;
      members.add(new Member(
          Kind.ARRAY,
          domain -> index < head ? logic.item(index, domain) : logic.itemsFrom(head, domain),
          schema -> Keywords.item(schema, index),
          schema -> true));
    }
    return members;
  }

  private List<Member> properties(Collection<SchemaNode> schemas) {
    Set<String> names = new LinkedHashSet<>();
    Set<String> sources = new LinkedHashSet<>();
    for (SchemaNode schema : schemas) {
      names.addAll(schema.keyword("properties").propertyNames());
      names.addAll(Keywords.required(schema));
      sources.addAll(schema.keyword("patternProperties").propertyNames());
    }
    List<Member> members = new ArrayList<>();
    names.forEach(name -> members.add(property(name)));
    List<String> patterns = List.copyOf(sources);
    Domain unnamed = Domain.only(Kind.STRING, logic.not(logic.among(names)));
    for (Cell region :
        solver.partition(unnamed, patterns.stream().map(this::keys).toList())) {
      Predicate<String> matches = pattern -> region.within.get(patterns.indexOf(pattern));
      members.add(new Member(
          Kind.OBJECT,
          domain -> logic.every(region.domain.get(Kind.STRING), domain),
          schema -> orAdditional(schema, byPattern(schema, matches)),
          schema -> !byPattern(schema, matches).isEmpty()));
    }
    return members;
  }

  /** The property of one name. */
  Member property(String name) {
    return new Member(
        Kind.OBJECT,
        domain -> logic.property(name, domain),
        schema -> orAdditional(schema, declaring(schema, name)),
        schema -> schema.keyword("properties").has(name)
            || required
                .computeIfAbsent(schema, key -> new HashSet<>(Keywords.required(key)))
                .contains(name)
            || !declaring(schema, name).isEmpty());
  }

  private List<SchemaNode> declaring(SchemaNode schema, String name) {
    List<SchemaNode> found =
        byPattern(schema, pattern -> Evaluation.holds(logic, keys(pattern), name));
    if (schema.keyword("properties").has(name)) {
      found.add(0, schema.child("properties", name));
    }
    return found;
  }

  private Domain keys(String pattern) {
    return Domain.only(Kind.STRING, translator.pattern(pattern));
  }

  private static List<SchemaNode> byPattern(SchemaNode schema, Predicate<String> matches) {
    List<SchemaNode> found = new ArrayList<>();
    for (String pattern : schema.keyword("patternProperties").propertyNames()) {
      if (matches.test(pattern)) {
        found.add(schema.child("patternProperties", pattern));
      }
    }
    return found;
  }

  private static List<SchemaNode> orAdditional(SchemaNode schema, List<SchemaNode> declaring) {
    return declaring.isEmpty() ? schema.subschemas("additionalProperties") : declaring;
  }
}
