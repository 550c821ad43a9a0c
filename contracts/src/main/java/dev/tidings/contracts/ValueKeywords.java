package dev.tidings.contracts;

import com.networknt.schema.Error;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The keywords that test one value: exact on every number, and never stalled by one. */
final class ValueKeywords {
  private ValueKeywords() {}

  /** The keyword's check; null if it is not one of these, or checks nothing. */
  static @Nullable KeywordValidator compile(
      String keyword, SchemaLocation location, SchemaNode schema) {
    JsonNode argument = schema.keyword(keyword);
    Test test = switch (keyword) {
      case "type" -> type(argument);
      case "enum" -> new Test(among(argument), "must be one of " + Excerpt.of(argument, 200));
      case "const" -> new Test(among(List.of(argument)), "must be " + Excerpt.of(argument));
      case "minimum" -> bound(argument, 1, schema.keyword("exclusiveMinimum").booleanValue(false));
      case "maximum" -> bound(argument, -1, schema.keyword("exclusiveMaximum").booleanValue(false));
      case "exclusiveMinimum" -> argument.isNumber() ? bound(argument, 1, true) : null;
      case "exclusiveMaximum" -> argument.isNumber() ? bound(argument, -1, true) : null;
      case "multipleOf" -> multipleOf(Numbers.decimal(argument));
      case "uniqueItems" ->
        argument.booleanValue()
            ? new Test(ValueKeywords::isUnique, "must not hold an item twice")
            : null;
      case "minLength" -> length(argument, 1);
      case "maxLength" -> length(argument, -1);
      case "pattern" ->
        text(
            new Regex(argument.stringValue())::matches,
            "must match the pattern " + argument.stringValue());
      case "format" ->
        Formats.check(schema.draft(), argument.stringValue(""))
            .map(format -> text(format, "must be a valid " + argument.stringValue()))
            .orElse(null);
      default -> null;
    };
    return test == null
        ? null
        : new Check(keyword, location, argument, test.passes(), test.message());
  }

  /** The check of the schema {@code true} or {@code false}. */
  static KeywordValidator constant(SchemaLocation location, JsonNode schema) {
    return new Check("false", location, schema, value -> schema.booleanValue(), "is not allowed");
  }

  private record Test(Predicate<JsonNode> passes, String message) {}

  private static Test type(JsonNode argument) {
    Set<JsonType> types = JsonType.admittedBy(argument);
    String message = "must be of type "
        + (argument.isArray()
            ? argument.valueStream().map(JsonNode::stringValue).collect(Collectors.joining(" or "))
            : argument.stringValue());
    boolean numbers = types.contains(JsonType.NUMBER);
    boolean integers = types.contains(JsonType.INTEGER);
    return new Test(
        value -> {
          if (!value.isNumber()) {
            return types.contains(JsonType.of(value));
          }
          return Numbers.isNumber(value) && (numbers || (integers && Numbers.isInteger(value)));
        },
        message);
  }

  /** In draft 4 the spelling decides, so 1.0 is no integer. */
  private static Predicate<JsonNode> among(Iterable<JsonNode> values) {
    Set<String> strings = new HashSet<>();
    Set<String> others = new HashSet<>();
    for (JsonNode value : values) {
      if (value.isString()) {
        strings.add(value.stringValue());
      } else {
        others.add(Numbers.canonical(value));
      }
    }
    return value -> value.isString()
        ? strings.contains(value.stringValue())
        : !others.isEmpty() && others.contains(Numbers.canonical(value));
  }

  /** The side is 1 for a lower bound, and -1 for an upper one. */
  private static Test bound(JsonNode bound, int side, boolean exclusive) {
    ToIntFunction<JsonNode> order = Numbers.comparedTo(bound);
    int least = exclusive ? 1 : 0;
    String relation = side > 0
        ? (exclusive ? "more than " : "at least ")
        : (exclusive ? "less than " : "at most ");
    return new Test(
        value -> !Numbers.isNumber(value) || side * order.applyAsInt(value) >= least,
        "must be " + relation + bound);
  }

  private static Test length(JsonNode bound, int side) {
    int limit = bound.decimalValue().min(BigDecimal.valueOf(Integer.MAX_VALUE)).intValue();
    return text(
        text -> side * Integer.compare(text.codePointCount(0, text.length()), limit) >= 0,
        "must be " + (side > 0 ? "at least " : "at most ") + limit
            + (limit == 1 ? " character long" : " characters long"));
  }

  private static Test multipleOf(BigDecimal divisor) {
    return new Test(
        value -> !Numbers.isNumber(value) || Numbers.isMultiple(Numbers.decimal(value), divisor),
        "must be a multiple of " + divisor);
  }

  private static Test text(Predicate<String> test, String message) {
    return new Test(value -> !value.isString() || test.test(value.stringValue()), message);
  }

  private static boolean isUnique(JsonNode value) {
    Set<String> seen = new HashSet<>();
    return !value.isArray()
        || value.valueStream().allMatch(item -> seen.add(Numbers.canonical(item)));
  }

  record Check(
      String keyword,
      SchemaLocation location,
      JsonNode argument,
      Predicate<JsonNode> passes,
      String message)
      implements KeywordValidator {
    @Override
    public void validate(ExecutionContext context, JsonNode value, JsonNode root, NodePath path) {
      if (!passes.test(value)) {
        context.addError(Error.builder()
            .keyword(keyword)
            .instanceLocation(path)
            .instanceNode(value)
            .schemaLocation(location)
            .schemaNode(argument)
            .messageSupplier(() -> message)
            .build());
      }
    }

    @Override
    public String getKeyword() {
      return keyword;
    }

    @Override
    public SchemaLocation getSchemaLocation() {
      return location;
    }
  }
}
