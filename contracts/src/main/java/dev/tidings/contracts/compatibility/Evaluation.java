package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.compatibility.Formula.Junction;
import dev.tidings.contracts.compatibility.Formula.Literal;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Tells whether one value surely meets formulas. A {@link Doubt} meets only what anything does. */
final class Evaluation {
  private final Logic logic;
  private final JsonNode value;
  private final Map<Formula, Boolean> known = new HashMap<>();

  Evaluation(Logic logic, JsonNode value) {
    this.logic = logic;
    this.value = value;
  }

  static boolean holds(Logic logic, Domain domain, JsonNode value) {
    return Doubt.is(value)
        ? domain.isAny()
        : new Evaluation(logic, value).meets(domain.get(Kind.of(value)));
  }

  static boolean holds(Logic logic, Domain keys, String name) {
    return holds(logic, keys, StringNode.valueOf(name));
  }

  boolean meets(Formula given) {
    logic.budget.spend(1);
    Formula formula = logic.expand(given);
    if (formula instanceof Literal literal) {
      return !Doubt.is(value) && meets(literal.atom, literal.positive);
    }
    Boolean result = known.get(formula);
    if (result == null) {
      result = meets((Junction) formula);
      known.put(formula, result);
    }
    return result;
  }

  private boolean meets(Junction junction) {
    for (Formula part : junction.parts) {
      if (meets(part) != junction.all) {
        return !junction.all;
      }
    }
    return junction.all;
  }

  private boolean meets(Atom atom, boolean positive) {
    if (atom instanceof Atom.Property property) {
      JsonNode child = value.get(property.name());
      return child == null ? positive : fits(child, property.domain(), positive);
    }
    if (atom instanceof Atom.Item item) {
      return item.index() < value.size()
          ? fits(value.get(item.index()), item.domain(), positive)
          : positive;
    }
    if (atom instanceof Atom.Every every) {
      for (Map.Entry<String, JsonNode> property : value.properties()) {
        if (holds(logic, every.keys(), property.getKey())
            && fits(property.getValue(), every.domain(), positive) != positive) {
          return !positive;
        }
      }
      return positive;
    }
    if (atom instanceof Atom.Count count) {
      int found = 0;
      for (int i = count.from(); i < value.size(); i++) {
        found += fits(value.get(i), count.domain(), positive) == positive ? 1 : 0;
      }
      return (found >= count.min()) == positive;
    }
    return !(atom instanceof Atom.Opaque) && isTrue(atom) == positive;
  }

  private boolean fits(JsonNode child, Domain domain, boolean positive) {
    return holds(logic, positive ? domain : logic.not(domain), child);
  }

  private boolean isTrue(Atom atom) {
    if (atom instanceof Atom.Among among) {
      return among.values().contains(Atom.Among.key(value));
    }
    if (atom instanceof Atom.Above above) {
      return value.decimalValue().compareTo(above.bound()) >= (above.exclusive() ? 1 : 0);
    }
    if (atom instanceof Atom.MultipleOf multiple) {
      return divides(multiple.step(), value.decimalValue());
    }

    if (atom instanceof Atom.Size size) {
      return (value.isString() ? length(value.stringValue()) : value.size()) >= size.min();
    }
    if (atom instanceof Atom.Matches matches) {
      return matches.rule().accepts(value.stringValue(), logic.budget);
    }
    Set<Domain> distinct = new HashSet<>();
    for (JsonNode item : value) {
      if (!distinct.add(logic.exactly(item))) {
        return false;
      }
    }
    return true;
  }

  static boolean divides(BigDecimal step, BigDecimal number) {
    return number.remainder(step).signum() == 0;
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
