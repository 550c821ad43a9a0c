package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Shape;
import dev.tidings.contracts.compatibility.Formula.Junction;
import dev.tidings.contracts.compatibility.Formula.Literal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a reader does with the field in which a contract pins its version: it reads a message of
 * another version as if the field held its own.
 */
final class VersionStamp {
  private final Logic logic;
  private final List<String> path;

  /** The values of the field that are left as they are. */
  private final Domain kept;

  private final JsonNode stamp;
  private final Map<Step, Formula> rewritten = new HashMap<>();

  private record Step(Formula formula, int depth) {}

  private VersionStamp(Logic logic, List<String> path, Domain kept, JsonNode stamp) {
    this.logic = logic;
    this.path = path;
    this.kept = kept;
    this.stamp = stamp;
  }

  /** The stamp of a reader, if it pins a string or a number at that path. */
  static Optional<VersionStamp> of(String dotted, Shape reader, Logic logic) {
    List<String> path = List.of(dotted.split("\\.", -1));
    Shape field = reader;
    for (String name : path) {
      field = field.property(name).orElse(Shape.any());
    }
    List<JsonNode> pinned = field.values().orElse(List.of());
    if (pinned.isEmpty()
        || !(pinned.get(0).isString() || pinned.get(0).isNumber())
        || pinned.stream().anyMatch(Translator::isHuge)) {
      return Optional.empty();
    }
    Domain otherTypes = Domain.when(Kind.of(pinned.get(0)), Logic.FALSE);
    Domain kept =
        logic.or(otherTypes, logic.anyOf(pinned.stream().map(logic::exactly).toList()));
    return Optional.of(new VersionStamp(logic, path, kept, pinned.get(0)));
  }

  /** What a reader accepts once the field is forgiven. */
  Domain forgive(Domain reader) {
    Domain fits = kept;
    for (int depth = path.size() - 1; depth >= 0; depth--) {
      fits = Domain.when(Kind.OBJECT, logic.property(path.get(depth), fits));
    }
    Formula unchanged = fits.get(Kind.OBJECT);
    Formula objects = reader.get(Kind.OBJECT);
    return reader.withObjects(logic.choose(unchanged, objects, stamped(objects, 0)));
  }

  /** The message as the reader judges it. */
  JsonNode forgive(JsonNode message) {
    JsonNode copy = message.deepCopy();
    JsonNode parent = copy;
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.path(name);
    }
    String name = path.get(path.size() - 1);
    if (parent instanceof ObjectNode object
        && object.has(name)
        && !Evaluation.holds(logic, kept, object.get(name))) {
      object.set(name, stamp);
    }
    return copy;
  }

  /** The objects that meet the formula once they are stamped. */
  private Formula stamped(Formula formula, int depth) {
    Formula known = rewritten.get(new Step(formula, depth));
    if (known == null) {
      if (formula instanceof Literal literal) {
        known = literal.positive
            ? stamped(literal, literal.atom, depth)
            : logic.not(stamped(logic.not(formula), depth));
      } else {
        Junction junction = (Junction) formula;
        List<Formula> parts = new ArrayList<>();
        junction.parts.forEach(part -> parts.add(stamped(part, depth)));
        known = junction.all ? logic.all(parts) : logic.any(parts);
      }
      rewritten.put(new Step(formula, depth), known);
    }
    return known;
  }

  private Formula stamped(Formula literal, Atom atom, int depth) {
    String name = path.get(depth);
    if (atom instanceof Atom.Deferred deferred) {
      return stamped(deferred.formula(), depth);
    }
    if (atom instanceof Atom.Property property && property.name().equals(name)) {
      return field(property.domain(), depth);
    }
    if (atom instanceof Atom.Every every && Evaluation.holds(logic, every.keys(), name)) {
      Formula others =
          logic.and(every.keys().get(Kind.STRING), logic.not(logic.among(List.of(name))));
      return logic.and(logic.every(others, every.domain()), field(every.domain(), depth));
    }
    return literal;
  }

  private Formula field(Domain domain, int depth) {
    if (depth < path.size() - 1) {
      return logic.property(
          path.get(depth), domain.withObjects(stamped(domain.get(Kind.OBJECT), depth + 1)));
    }
    return Evaluation.holds(logic, domain, stamp)
        ? Logic.TRUE
        : logic.not(logic.has(path.get(depth)));
  }
}
