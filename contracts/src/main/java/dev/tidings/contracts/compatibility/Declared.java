package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.SchemaNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The writer's rule as a domain: the values that hold only declared properties, at every depth.
 * What is declared depends on the branches that a value matches, so it has conditions. The domain
 * means something only for values that the schema accepts.
 */
final class Declared {
  private static final List<String> STRUCTURE = List.of(
      "properties",
      "patternProperties",
      "additionalProperties",
      "unevaluatedProperties",
      "required",
      "items",
      "prefixItems",
      "unevaluatedItems",
      "$dynamicRef",
      "$recursiveRef");

  private final Logic logic;
  private final Applicators applicators;
  private final Memo<Set<SchemaNode>> domains;
  private final Map<SchemaNode, Boolean> structured = new HashMap<>();

  Declared(Translator translator) {
    this.logic = translator.logic;
    this.applicators = translator.applicators;
    this.domains = new Memo<>(logic, this::translate);
  }

  Domain domain(SchemaNode root) {
    return domains.get(Set.of(root));
  }

  private Domain translate(Set<SchemaNode> schemas) {
    return Domain.of(kind -> kind.isContainer() ? container(schemas, kind) : Logic.TRUE);
  }

  private Formula container(Set<SchemaNode> schemas, Kind kind) {
    Map<SchemaNode, Formula> given = new LinkedHashMap<>();
    schemas.forEach(schema -> given.put(schema, Logic.TRUE));
    Map<SchemaNode, Formula> applied = new LinkedHashMap<>();
    applicators.gather(given, kind, applied);
    if (applied.keySet().stream().anyMatch(Keywords::isDynamic)) {
      return Logic.TRUE; // Its target may declare anything.
    }
    Formula open = kind == Kind.ARRAY ? Logic.TRUE : isOpen(applied);
    List<Formula> declared = new ArrayList<>();
    List<Formula> parts = new ArrayList<>();
    for (Member member : applicators.members(applied.keySet(), kind)) {
      Formula condition = applicators.when(applied, member.isDeclaredBy());
      if (!open.equals(Logic.TRUE) && !condition.equals(Logic.TRUE)) {
        declared.add(logic.or(condition, member.limit().apply(Domain.NONE)));
      }
      parts.add(within(member, applied));
    }
    parts.add(logic.or(open, logic.all(declared)));
    return logic.all(parts);
  }

  private Formula isOpen(Map<SchemaNode, Formula> applied) {
    return logic.or(
        logic.not(applicators.when(applied, schema -> schema.has("properties"))),
        applicators.when(
            applied,
            schema -> schema.has("additionalProperties") || schema.has("unevaluatedProperties")));
  }

  /** The rule for the member's own value, under all the subschemas that reach it. */
  private Formula within(Member member, Map<SchemaNode, Formula> applied) {
    Map<Formula, List<SchemaNode>> byCondition = new LinkedHashMap<>();
    for (Map.Entry<SchemaNode, Formula> entry : applied.entrySet()) {
      SchemaNode schema = entry.getKey();
      add(member.subschemas().apply(schema), entry.getValue(), byCondition);
      List<SchemaNode> unevaluated = schema.subschemas(member.unevaluatedKeyword());
      if (unevaluated.stream().anyMatch(this::isStructured)) {
        Formula left = logic.not(applicators.evaluates(schema, member));
        add(unevaluated, logic.and(entry.getValue(), left), byCondition);
      }
    }
    Set<SchemaNode> always = new LinkedHashSet<>(byCondition.getOrDefault(Logic.TRUE, List.of()));
    byCondition.remove(Logic.TRUE);
    byCondition.remove(Logic.FALSE);
    return cases(member, always, List.copyOf(byCondition.entrySet()));
  }

  private void add(
      List<SchemaNode> schemas, Formula condition, Map<Formula, List<SchemaNode>> byCondition) {
    for (SchemaNode schema : schemas) {
      if (isStructured(schema)) {
        byCondition.computeIfAbsent(condition, key -> new ArrayList<>()).add(schema);
      }
    }
  }

  /** Splits on one condition at a time, and only when asked: most combinations never occur. */
  private Formula cases(
      Member member, Set<SchemaNode> chosen, List<Map.Entry<Formula, List<SchemaNode>>> open) {
    if (open.isEmpty()) {
      return chosen.isEmpty() ? Logic.TRUE : member.limit().apply(domains.get(chosen));
    }
    Formula condition = open.get(0).getKey();
    // Made before the cases, so that a search meets the condition first.
    Formula unmet = logic.not(condition);
    Set<SchemaNode> more = new LinkedHashSet<>(chosen);
    more.addAll(open.get(0).getValue());
    List<Map.Entry<Formula, List<SchemaNode>>> rest = open.subList(1, open.size());
    return logic.and(
        logic.or(unmet, logic.is(new Atom.Deferred(() -> cases(member, more, rest)))),
        logic.or(condition, logic.is(new Atom.Deferred(() -> cases(member, chosen, rest)))));
  }

  /**
   * Whether a subschema has any bearing on the rule. Most describe a plain value, and have none.
   */
  private boolean isStructured(SchemaNode schema) {
    Boolean known = structured.get(schema);
    if (known == null) {
      known = STRUCTURE.stream().anyMatch(keyword -> schema.has(keyword))
          || Keywords.inPlace(schema).stream().anyMatch(this::isStructured);
      structured.put(schema, known);
    }
    return known;
  }
}
