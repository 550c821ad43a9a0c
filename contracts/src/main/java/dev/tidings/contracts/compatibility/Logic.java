package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Junction;
import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Makes formulas and domains, each only once and as simple as a glance can make it. */
final class Logic {
  static final Formula TRUE = new Junction(0, true, List.of());
  static final Formula FALSE = new Junction(1, false, List.of());

  final Budget budget;

  /** Strings that the schemas give as examples, to try on a pattern that cannot be solved. */
  final Set<String> examples = new LinkedHashSet<>();

  private final Map<Atom, Formula> atoms = new HashMap<>();
  private final Map<List<Formula>, Formula> conjunctions = new HashMap<>();
  private final Map<List<Formula>, Formula> disjunctions = new HashMap<>();
  private int nextId = 2;

  Logic(Budget budget) {
    this.budget = budget;
  }

  Formula is(Atom atom) {
    Formula known = atoms.get(atom);
    if (known != null) {
      return known;
    }
    budget.spend(2 * Budget.KEPT);
    Formula yes = new Literal(nextId++, atom, true);
    Formula no = new Literal(nextId++, atom, false);
    yes.negation = no;
    no.negation = yes;
    atoms.put(atom, yes);
    return yes;
  }

  Formula not(Formula formula) {
    if (formula.negation != null) {
      return formula.negation;
    }
    Junction junction = (Junction) formula;
    if (junction.parts.isEmpty()) {
      return junction.all ? FALSE : TRUE;
    }
    List<Formula> parts = new ArrayList<>();
    for (Formula part : junction.parts) {
      parts.add(not(part));
    }
    Formula negation = intern(!junction.all, parts);
    formula.negation = negation;
    negation.negation = formula;
    return negation;
  }

  Formula and(Formula first, Formula second) {
    return join(true, List.of(first, second));
  }

  Formula or(Formula first, Formula second) {
    return join(false, List.of(first, second));
  }

  Formula all(Collection<Formula> parts) {
    return join(true, parts);
  }

  Formula any(Collection<Formula> parts) {
    return join(false, parts);
  }

  Domain not(Domain domain) {
    return Domain.of(kind -> not(domain.get(kind)));
  }

  Domain and(Domain first, Domain second) {
    return allOf(List.of(first, second));
  }

  Domain or(Domain first, Domain second) {
    return anyOf(List.of(first, second));
  }

  Domain allOf(List<Domain> domains) {
    return join(true, domains);
  }

  Domain anyOf(List<Domain> domains) {
    return join(false, domains);
  }

  Formula choose(Formula condition, Formula then, Formula otherwise) {
    return then.equals(otherwise) ? then : and(or(not(condition), then), or(condition, otherwise));
  }

  /** Exactly one of the domains. Halving avoids a clause for each pair. */
  Domain oneOf(List<Domain> domains) {
    return and(anyOf(domains), atMostOne(domains));
  }

  private Domain atMostOne(List<Domain> domains) {
    if (domains.size() < 2) {
      return Domain.ANY;
    }
    List<Domain> left = domains.subList(0, domains.size() / 2);
    List<Domain> right = domains.subList(left.size(), domains.size());
    return allOf(List.of(atMostOne(left), atMostOne(right), not(and(anyOf(left), anyOf(right)))));
  }

  /** A domain that is worked out when a search first looks into it. */
  Domain defer(Supplier<Domain> domain) {
    return Domain.of(kind -> is(new Atom.Deferred(() -> domain.get().get(kind))));
  }

  /** What a deferred literal stands for; any other formula is returned as it is. */
  Formula expand(Formula formula) {
    if (formula instanceof Literal literal && literal.atom instanceof Atom.Deferred deferred) {
      return expand(literal.positive ? deferred.formula() : not(deferred.formula()));
    }
    return formula;
  }

  Formula among(Collection<?> values) {
    budget.spend(5L * values.size());
    return values.isEmpty() ? FALSE : is(new Atom.Among(new LinkedHashSet<>(values)));
  }

  Formula atLeast(long size) {
    return size <= 0 ? TRUE : is(new Atom.Size(size));
  }

  Formula atMost(long size) {
    return not(atLeast(size + 1));
  }

  Formula item(int index, Domain domain) {
    return domain.isAny() ? TRUE : is(new Atom.Item(index, domain));
  }

  Formula itemsFrom(int from, Domain domain) {
    return not(count(from, not(domain), 1));
  }

  Formula count(int from, Domain domain, long min) {
    if (min <= 0) {
      return TRUE;
    }
    if (domain.isNone()) {
      return FALSE;
    }
    return domain.isAny() ? atLeast(from + min) : is(new Atom.Count(from, domain, min));
  }

  Formula property(String name, Domain domain) {
    return domain.isAny() ? TRUE : is(new Atom.Property(name, domain));
  }

  Formula has(String name) {
    return not(property(name, Domain.NONE));
  }

  /** Every property whose name meets the string formula lies in the domain. */
  Formula every(Formula keys, Domain domain) {
    return domain.isAny() || keys.equals(FALSE)
        ? TRUE
        : is(new Atom.Every(Domain.only(Kind.STRING, keys), domain));
  }

  /** The domain that holds this value alone. */
  Domain exactly(JsonNode value) {
    Kind kind = Kind.of(value);
    List<Formula> parts = new ArrayList<>();
    switch (kind) {
      case NULL -> {}
      case OBJECT -> {
        for (Map.Entry<String, JsonNode> property : value.properties()) {
          parts.add(has(property.getKey()));
          parts.add(property(property.getKey(), exactly(property.getValue())));
        }
        parts.add(atMost(value.size()));
      }
      case ARRAY -> {
        for (int i = 0; i < value.size(); i++) {
          parts.add(item(i, exactly(value.get(i))));
        }
        parts.add(and(atLeast(value.size()), atMost(value.size())));
      }
      default -> parts.add(among(List.of(Atom.Among.key(value))));
    }
    return Domain.only(kind, all(parts));
  }

  private Domain join(boolean all, List<Domain> domains) {
    if (domains.size() == 1) {
      return domains.get(0);
    }
    return Domain.of(kind -> {
      List<Formula> parts = new ArrayList<>(domains.size());
      for (Domain domain : domains) {
        parts.add(domain.get(kind));
      }
      return join(all, parts);
    });
  }

  private Formula join(boolean all, Collection<Formula> given) {
    Formula decisive = all ? FALSE : TRUE;
    if (given.contains(decisive)) {
      return decisive;
    }
    Set<Formula> parts = new LinkedHashSet<>();
    for (Formula part : given) {
      if (part instanceof Junction junction && junction.all == all) {
        parts.addAll(junction.parts);
      } else {
        parts.add(part);
      }
    }
    budget.spend(1L + parts.size());
    if (parts.size() > 1) {
      mergeValues(all, parts);
    }
    for (Formula part : parts) {
      if (part.equals(decisive) || contradicts(part, all, parts)) {
        return decisive;
      }
    }
    if (parts.size() <= 1) {
      return parts.isEmpty() ? not(decisive) : parts.iterator().next();
    }
    return intern(all, new ArrayList<>(parts));
  }

  /** Whether the negation of a part is among its siblings, whole or flattened into them. */
  private boolean contradicts(Formula part, boolean all, Set<Formula> siblings) {
    if (part instanceof Junction junction && junction.all != all) {
      return junction.parts.stream().allMatch(inner -> siblings.contains(inner.negation));
    }
    return siblings.contains(part.negation);
  }

  /** Folds the lists of values among the parts into one, so that a long enum stays one atom. */
  private void mergeValues(boolean all, Set<Formula> parts) {
    List<Literal> lists = new ArrayList<>();
    for (Formula part : parts) {
      if (part instanceof Literal literal && literal.atom instanceof Atom.Among) {
        lists.add(literal);
      }
    }
    if (lists.size() < 2) {
      return;
    }
    // Written for a conjunction. A disjunction is the negated conjunction of the negations.
    Set<Object> allowed = null;
    Set<Object> excluded = new LinkedHashSet<>();
    for (Literal list : lists) {
      parts.remove(list);
      Set<Object> values = ((Atom.Among) list.atom).values();
      budget.spend(values.size());
      if (list.positive != all) {
        excluded.addAll(values);
      } else if (allowed == null) {
        allowed = new LinkedHashSet<>(values);
      } else {
        allowed.retainAll(values);
      }
    }
    if (allowed != null) {
      allowed.removeAll(excluded);
    }
    Formula merged = allowed == null ? not(among(excluded)) : among(allowed);
    parts.add(all ? merged : not(merged));
  }

  private Formula intern(boolean all, List<Formula> parts) {
    parts.sort(Comparator.comparingInt(part -> part.id));
    return (all ? conjunctions : disjunctions).computeIfAbsent(parts, key -> {
      budget.spend((long) Budget.KEPT + parts.size());
      return new Junction(nextId++, all, parts);
    });
  }
}
