package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Objects. It starts from the required properties, finds a property for each demand that some key
 * break a rule, and pads to the least size. Names that no literal mentions are split into regions
 * that the rules cannot tell apart, so one name stands for its whole region.
 */
final class ObjectTheory implements Theory {
  private final Solver solver;
  private final Logic logic;
  private final SizeRange size;
  private final Map<String, List<Domain>> named = new LinkedHashMap<>();
  private final Set<String> required = new LinkedHashSet<>();

  /** Each holds for all its keys. */
  private final List<Atom.Every> rules = new ArrayList<>();

  /** Each is to be broken by one of its keys. */
  private final List<Atom.Every> demands = new ArrayList<>();

  private final Map<String, Domain> allowed = new HashMap<>();
  private @Nullable List<Cell> regions;

  /** A property of the object being built. Its region is null if a literal names it. */
  private record Slot(JsonNode key, @Nullable Cell region, Domain domain) {}

  ObjectTheory(Collection<Literal> literals, Solver solver) {
    this.solver = solver;
    this.logic = solver.logic;
    this.size = SizeRange.of(literals);
    for (Literal literal : literals) {
      if (literal.atom instanceof Atom.Property property) {
        named
            .computeIfAbsent(property.name(), name -> new ArrayList<>())
            .add(literal.positive ? property.domain() : logic.not(property.domain()));
        if (!literal.positive) {
          required.add(property.name());
        }
      } else if (literal.atom instanceof Atom.Every every) {
        (literal.positive ? rules : demands).add(every);
      }
    }
  }

  @Override
  public boolean excludes(Literal literal) {
    if (!(literal.atom instanceof Atom.Property property)
        || (literal.positive && !required.contains(property.name()))) {
      return false;
    }
    Domain wanted = literal.positive ? property.domain() : logic.not(property.domain());
    return solver.isEmpty(logic.and(allowed(property.name()), wanted));
  }

  @Override
  public @Nullable JsonNode value() {
    if (size.isEmpty() || required.size() > size.max()) {
      return null;
    }
    List<Slot> slots = new ArrayList<>();
    for (String name : required) {
      if (solver.isEmpty(allowed(name))) {
        return null;
      }
      slots.add(slot(name));
    }
    return meetDemands(slots, 0);
  }

  private @Nullable JsonNode meetDemands(List<Slot> slots, int next) {
    if (next == demands.size()) {
      return pad(slots);
    }
    Atom.Every demand = demands.get(next);
    List<Slot> candidates = new ArrayList<>(slots);
    if (slots.size() < size.max()) {
      candidates.addAll(newSlots(slots));
    }
    JsonNode doubtful = null;
    for (int i = 0; i < candidates.size(); i++) {
      Slot slot = candidates.get(i);
      boolean concerned = slot.region == null
          ? Evaluation.holds(logic, demand.keys(), slot.key)
          : slot.region.within.get(rules.size() + next);
      Domain domain = concerned ? logic.and(slot.domain, logic.not(demand.domain())) : Domain.NONE;
      if (solver.isEmpty(domain)) {
        continue;
      }
      List<Slot> extended = new ArrayList<>(slots);
      if (i < slots.size()) {
        extended.set(i, new Slot(slot.key, slot.region, domain));
      } else {
        extended.add(new Slot(slot.key, slot.region, domain));
      }
      JsonNode value = meetDemands(extended, next + 1);
      if (value != null && solver.isSure(value)) {
        return value;
      }
      doubtful = doubtful == null ? value : doubtful;
    }
    return doubtful;
  }

  private @Nullable JsonNode pad(List<Slot> given) {
    List<Slot> slots = new ArrayList<>(given);
    while (slots.size() < size.min()) {
      int before = slots.size();
      for (Slot slot : newSlots(slots)) {
        if (slots.size() < size.min() && !solver.isEmpty(slot.domain)) {
          slots.add(slot);
        }
      }
      if (slots.size() == before) {
        return null;
      }
    }
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (Slot slot : slots) {
      if (Doubt.is(slot.key)) {
        return slot.key;
      }
      logic.budget.spend(3);
      object.set(slot.key.stringValue(), solver.solve(slot.domain));
    }
    return object;
  }

  /** The properties that could be added: each named one that is absent, and one of each region. */
  private List<Slot> newSlots(List<Slot> slots) {
    logic.budget.spend((long) slots.size() + named.size());
    Set<String> absent = new LinkedHashSet<>(named.keySet());
    Map<Cell, Integer> used = new HashMap<>();
    for (Slot slot : slots) {
      if (slot.region == null) {
        absent.remove(slot.key.stringValue());
      } else {
        used.merge(slot.region, 1, Integer::sum);
      }
    }
    List<Slot> fresh = new ArrayList<>();
    absent.forEach(name -> fresh.add(slot(name)));
    for (Cell region : regions()) {
      JsonNode key = region.value(used.getOrDefault(region, 0));
      if (key != null) {
        List<Domain> domains = new ArrayList<>();
        region.within.stream()
            .filter(i -> i < rules.size())
            .forEach(i -> domains.add(rules.get(i).domain()));
        fresh.add(new Slot(key, region, logic.allOf(domains)));
      }
    }
    return fresh;
  }

  private List<Cell> regions() {
    if (regions == null) {
      List<Formula> unnamed = new ArrayList<>(List.of(logic.not(logic.among(named.keySet()))));
      List<Domain> cuts = new ArrayList<>();
      for (Atom.Every rule : rules) {
        cuts.add(rule.keys());
        if (rule.domain().isNone()) {
          unnamed.add(logic.not(rule.keys().get(Kind.STRING)));
        }
      }
      demands.forEach(demand -> cuts.add(demand.keys()));
      regions = solver.partition(Domain.only(Kind.STRING, logic.all(unnamed)), cuts);
    }
    return regions;
  }

  private Slot slot(String name) {
    return new Slot(JsonNodeFactory.instance.stringNode(name), null, allowed(name));
  }

  /** What the literals allow as the value of this property. */
  private Domain allowed(String name) {
    return allowed.computeIfAbsent(name, key -> {
      List<Domain> domains = new ArrayList<>(named.getOrDefault(name, List.of()));
      for (Atom.Every rule : rules) {
        if (Evaluation.holds(logic, rule.keys(), name)) {
          domains.add(rule.domain());
        }
      }
      return logic.allOf(domains);
    });
  }
}
