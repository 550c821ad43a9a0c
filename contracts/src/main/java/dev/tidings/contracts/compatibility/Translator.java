package dev.tidings.contracts.compatibility;

import dev.tidings.contracts.Draft;
import dev.tidings.contracts.SchemaNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Turns a subschema into the domain of the values that a reader of it accepts. */
final class Translator {
  /** Arithmetic on numbers whose exponent is larger than this would take too long. */
  private static final int MAX_SCALE = 1_000;

  private static final BigDecimal MAX_SIZE = BigDecimal.valueOf(Long.MAX_VALUE / 4);

  final Logic logic;
  final Applicators applicators;
  private final Memo<SchemaNode> domains;
  private final Map<String, Formula> patterns = new HashMap<>();

  Translator(Solver solver) {
    this.logic = solver.logic;
    this.applicators = new Applicators(this, solver);
    this.domains = new Memo<>(logic, this::translate);
  }

  Domain domain(SchemaNode schema) {
    return domains.get(schema);
  }

  private Domain translate(SchemaNode schema) {
    if (schema.json().isBoolean()) {
      return schema.json().booleanValue() ? Domain.ANY : Domain.NONE;
    }
    Stream.concat(schema.keyword("examples").valueStream(), Stream.of(schema.keyword("default")))
        .filter(JsonNode::isString)
        .forEach(example -> logic.examples.add(example.stringValue()));
    List<Domain> parts = new ArrayList<>();
    for (String keyword : schema.json().propertyNames()) {
      parts.add(keyword(schema, keyword));
    }
    return logic.allOf(parts);
  }

  /** The values that one keyword of a subschema accepts. */
  Domain keyword(SchemaNode schema, String keyword) {
    JsonNode value = schema.keyword(keyword);
    if (value.isMissingNode() || !Keywords.isDefined(schema.draft(), keyword)) {
      return Domain.ANY;
    }
    return switch (keyword) {
      case "type" ->
        logic.anyOf((value.isArray() ? value.valueStream().toList() : List.of(value))
            .stream().map(name -> type(name.stringValue())).toList());
      case "const",
          "enum",
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf" ->
        isHuge(value)
            ? opaque(schema, keyword, "holds too large an exponent")
            : scalar(schema, keyword, value);

      case "minLength" -> Domain.when(Kind.STRING, logic.atLeast(size(value)));
      case "maxLength" -> Domain.when(Kind.STRING, logic.atMost(size(value)));
      case "pattern" -> Domain.when(Kind.STRING, pattern(value.stringValue()));
      case "format" -> Domain.when(Kind.STRING, FormatRules.formula(value.stringValue(""), logic));

      case "minItems" -> Domain.when(Kind.ARRAY, logic.atLeast(size(value)));
      case "maxItems" -> Domain.when(Kind.ARRAY, logic.atMost(size(value)));
      case "uniqueItems" ->
        value.booleanValue() ? Domain.when(Kind.ARRAY, logic.is(new Atom.Unique())) : Domain.ANY;
      case "prefixItems", "items", "additionalItems" ->
        Domain.when(Kind.ARRAY, items(schema, keyword));
      case "contains", "minContains", "maxContains" ->
        Domain.when(Kind.ARRAY, contains(schema, keyword));
      case "unevaluatedItems" -> unevaluated(schema, keyword, Kind.ARRAY);

      case "minProperties" -> Domain.when(Kind.OBJECT, logic.atLeast(size(value)));
      case "maxProperties" -> Domain.when(Kind.OBJECT, logic.atMost(size(value)));
      case "required" -> Domain.when(Kind.OBJECT, hasAll(value));
      case "properties" ->
        eachName(value, name -> logic.property(name, domain(schema.child(keyword, name))));
      case "patternProperties" ->
        eachName(value, name -> logic.every(pattern(name), domain(schema.child(keyword, name))));
      case "additionalProperties" ->
        Domain.when(Kind.OBJECT, logic.every(otherNames(schema), domain(schema.child(keyword))));
      case "propertyNames" ->
        Domain.when(
            Kind.OBJECT,
            logic.every(logic.not(domain(schema.child(keyword)).get(Kind.STRING)), Domain.NONE));
      case "dependencies", "dependentRequired", "dependentSchemas" ->
        eachName(value, name -> dependency(schema, keyword, name));
      case "unevaluatedProperties" -> unevaluated(schema, keyword, Kind.OBJECT);

      case "$ref" -> domain(schema.ref().orElseThrow());
      case "$dynamicRef", "$recursiveRef" ->
        schema
            .dynamicRef()
            .map(this::domain)
            .orElseGet(() -> opaque(schema, keyword, "has a target that depends on the way there"));
      case "allOf" -> logic.allOf(subschemas(schema, keyword));
      case "anyOf" -> logic.anyOf(subschemas(schema, keyword));
      case "oneOf" -> logic.oneOf(subschemas(schema, keyword));
      case "not" -> logic.not(domain(schema.child(keyword)));
      case "then" ->
        logic.or(logic.not(logic.anyOf(subschemas(schema, "if"))), domain(schema.child(keyword)));
      case "else" -> logic.or(logic.allOf(subschemas(schema, "if")), domain(schema.child(keyword)));

      // A lone "if", an annotation or an unknown word, none of which the validator asserts.
      default -> Domain.ANY;
    };
  }

  Formula pattern(String source) {
    return patterns.computeIfAbsent(
        source, key -> logic.is(new Atom.Matches(TextRule.pattern(source))));
  }

  private Domain type(String name) {
    if (!name.equals("integer")) {
      return Domain.only(Kind.valueOf(name.toUpperCase(Locale.ROOT)), Logic.TRUE);
    }

    return Domain.only(Kind.NUMBER, logic.is(new Atom.MultipleOf(BigDecimal.ONE)));
  }

  private Domain scalar(SchemaNode schema, String keyword, JsonNode value) {
    if (keyword.equals("const")) {
      return logic.exactly(value);
    }
    if (keyword.equals("enum")) {
      return logic.anyOf(value.valueStream().map(logic::exactly).toList());
    }
    if (!value.isNumber()) {
      return Domain.ANY; // A flag of draft 4, which is read with its bound.
    }
    BigDecimal number = value.decimalValue().stripTrailingZeros();
    Formula formula = switch (keyword) {
      case "minimum" -> above(number, isSet(schema, "exclusiveMinimum"));
      case "exclusiveMinimum" -> above(number, true);
      case "maximum" -> logic.not(above(number, !isSet(schema, "exclusiveMaximum")));
      case "exclusiveMaximum" -> logic.not(above(number, false));
      default -> logic.is(new Atom.MultipleOf(number));
    };
    return Domain.when(Kind.NUMBER, formula);
  }

  private Formula above(BigDecimal bound, boolean exclusive) {
    return logic.is(new Atom.Above(bound, exclusive));
  }

  private static boolean isSet(SchemaNode schema, String flag) {
    return schema.keyword(flag).booleanValue(false);
  }

  static boolean isHuge(JsonNode value) {
    return value.isNumber()
        ? Math.abs((long) value.decimalValue().scale()) > MAX_SCALE
        : value.valueStream().anyMatch(Translator::isHuge);
  }

  private static long size(JsonNode value) {
    return value.decimalValue().min(MAX_SIZE).longValue();
  }

  private Formula items(SchemaNode schema, String keyword) {
    List<SchemaNode> tuple = schema.tuple();
    List<Formula> parts = new ArrayList<>();
    if (schema.keyword(keyword).isArray()) {
      for (int i = 0; i < tuple.size(); i++) {
        parts.add(logic.item(i, domain(tuple.get(i))));
      }
    } else {
      schema.rest().forEach(rest -> parts.add(logic.itemsFrom(tuple.size(), domain(rest))));
    }
    return logic.all(parts);
  }

  private Formula contains(SchemaNode schema, String keyword) {
    boolean hasMinimum =
        schema.has("minContains") && Keywords.isDefined(schema.draft(), "minContains");
    if (!schema.has("contains") || (keyword.equals("contains") && hasMinimum)) {
      return Logic.TRUE;
    }
    Domain counted = domain(schema.child("contains"));
    long count = keyword.equals("contains") ? 1 : size(schema.json().get(keyword));
    return keyword.equals("maxContains")
        ? logic.not(logic.count(0, counted, count + 1))
        : logic.count(0, counted, count);
  }

  private Formula hasAll(JsonNode names) {
    return logic.all(
        names.valueStream().map(name -> logic.has(name.stringValue())).toList());
  }

  private Domain eachName(JsonNode object, Function<String, Formula> rule) {
    List<Formula> parts = new ArrayList<>();
    for (String name : object.propertyNames()) {
      parts.add(rule.apply(name));
    }
    return Domain.when(Kind.OBJECT, logic.all(parts));
  }

  private Formula otherNames(SchemaNode schema) {
    List<Formula> known = new ArrayList<>();
    known.add(logic.among(schema.keyword("properties").propertyNames()));
    schema.keyword("patternProperties").propertyNames().forEach(p -> known.add(pattern(p)));
    return logic.not(logic.any(known));
  }

  private Formula dependency(SchemaNode schema, String keyword, String name) {
    JsonNode value = schema.json().get(keyword).get(name);
    return logic.or(
        logic.not(logic.has(name)),
        value.isArray() ? hasAll(value) : domain(schema.child(keyword, name)).get(Kind.OBJECT));
  }

  private Domain unevaluated(SchemaNode schema, String keyword, Kind kind) {
    Map<SchemaNode, Formula> applied = applicators.applied(schema, kind);
    if (applied.keySet().stream().anyMatch(Keywords::isDynamic)) {
      return opaque(schema, keyword, "depends on a $dynamicRef or $recursiveRef");
    }
    List<Formula> parts = new ArrayList<>();
    for (Member member : applicators.members(applied.keySet(), kind)) {
      parts.add(logic.or(
          applicators.evaluates(schema, member),
          orContained(member, domain(schema.child(keyword)), List.copyOf(applied.entrySet()))));
    }
    return Domain.when(kind, logic.all(parts));
  }

  /** Since 2020-12, an item that a {@code contains} accepts counts as evaluated. */
  private Formula orContained(
      Member member, Domain allowed, List<Map.Entry<SchemaNode, Formula>> applied) {
    for (int i = 0; member.kind() == Kind.ARRAY && i < applied.size(); i++) {
      SchemaNode schema = applied.get(i).getKey();
      if (schema.draft() == Draft.DRAFT_2020_12 && schema.has("contains")) {
        List<Map.Entry<SchemaNode, Formula>> rest = applied.subList(i + 1, applied.size());
        Domain wider = logic.or(allowed, domain(schema.child("contains")));
        Formula with = logic.and(applied.get(i).getValue(), orContained(member, wider, rest));
        return applied.get(i).getValue().equals(Logic.TRUE)
            ? with
            : logic.or(with, orContained(member, allowed, rest));
      }
    }
    return member.limit().apply(allowed);
  }

  private List<Domain> subschemas(SchemaNode schema, String keyword) {
    List<Domain> found = new ArrayList<>();
    for (SchemaNode subschema : schema.subschemas(keyword)) {
      found.add(domain(subschema));
    }
    return found;
  }

  private Domain opaque(SchemaNode schema, String keyword, String problem) {
    Formula unknown =
        logic.is(new Atom.Opaque(keyword + " at " + schema.location() + " " + problem));
    return Domain.of(kind -> unknown);
  }
}
