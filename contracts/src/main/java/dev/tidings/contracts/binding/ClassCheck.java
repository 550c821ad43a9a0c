package dev.tidings.contracts.binding;

import dev.tidings.contracts.Json;
import dev.tidings.contracts.JsonType;
import dev.tidings.contracts.Shape;
import dev.tidings.contracts.Spelling;
import dev.tidings.contracts.Violation;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/**
 * Finds where a Java type and a schema disagree. It reports what is sure to go wrong for some valid
 * message or some ordinary object, and leaves ranges, lengths and patterns to validation.
 */
final class ClassCheck {
  /** The Java type to use for each format that only some types can hold. */
  private static final Map<String, String> TYPE_FOR_FORMAT = Map.of(
      "date-time",
      "Instant or OffsetDateTime",
      "date",
      "LocalDate",
      "time",
      "OffsetTime",
      "duration",
      "Duration",
      "uuid",
      "UUID");

  private final boolean reading;
  private final Forms forms;
  private final Map<List<String>, String> problems = new LinkedHashMap<>();
  private final Set<List<Object>> visited = new HashSet<>();
  private int depth;

  private ClassCheck(boolean reading) {
    this.reading = reading;
    this.forms = reading ? Forms.forReading() : Forms.forWriting();
  }

  /** A place in the message, and the Java field that stands for it. */
  private record Site(String field, String path, JavaType type, Shape shape) {
    Site inner(String step, JavaType innerType, Shape innerShape) {
      return new Site(field, path + step, innerType, innerShape);
    }
  }

  static List<String> asWriter(JavaType type, Shape shape) {
    return new ClassCheck(false).run(type, shape);
  }

  static List<String> asReader(Type declared, JavaType type, Shape shape) {
    if (isVague(declared)) {
      return List.of(
          declared.getTypeName()
              + " ($): a type variable or a wildcard does not say what class to create; name the class");
    }
    return new ClassCheck(true).run(type, shape);
  }

  private static boolean isVague(Type type) {
    if (type instanceof ParameterizedType generic) {
      return Arrays.stream(generic.getActualTypeArguments()).anyMatch(ClassCheck::isVague);
    }
    if (type instanceof WildcardType wildcard) {
      return wildcard.getUpperBounds()[0].equals(Object.class)
          || isVague(wildcard.getUpperBounds()[0]);
    }
    return type instanceof GenericArrayType array
        ? isVague(array.getGenericComponentType())
        : type instanceof TypeVariable;
  }

  private List<String> run(JavaType type, Shape shape) {
    check(new Site(nameOf(type), "$", type, shape));
    return List.copyOf(problems.values());
  }

  private void check(Site site) {
    check(site, forms.of(site.type()));
  }

  private void check(Site site, Form form) {
    if (++depth < Json.MAX_DEPTH) {
      Jackson2.problems(site.type().getRawClass(), reading).forEach(old -> report(site, old));
      compare(site, form);
    }
    depth--;
  }

  private void compare(Site site, Form form) {
    Shape shape = site.shape();
    if (form instanceof Form.Unusable unusable) {
      report(site, nameOf(site.type()) + " " + unusable.reason());
    } else if (form instanceof Form.Wrapper wrapper) {
      check(site.inner("", wrapper.content(), shape));
    } else if (form instanceof Form.Scalar scalar) {
      checkScalar(site, scalar);
    } else if (form instanceof Form.Constants constants) {
      checkConstants(site, constants.values());
    } else if (form instanceof Form.Sequence sequence && fits(site, JsonType.ARRAY)) {
      Site item = site.inner("[*]", sequence.item(), shape.items());
      if (reading && item.type().isPrimitive() && isNullable(item.shape())) {
        report(item, "an item may be null, which " + nameOf(item.type()) + " cannot hold");
      }
      check(item);
    } else if (form instanceof Form.Dictionary map && fits(site, JsonType.OBJECT)) {
      shape.otherProperties().ifPresent(values -> check(site.inner(".*", map.value(), values)));
      if (reading && visited.add(List.of(form, shape))) {
        shape
            .properties()
            .forEach((name, value) -> check(
                new Site(site.field(), Violation.pathOf(site.path(), name), map.value(), value)));
      }
    } else if (form instanceof Form.Choice choice && fits(site, JsonType.OBJECT)) {
      checkChoice(site, choice);
    } else if (form instanceof Form.Bean bean && fits(site, JsonType.OBJECT)) {
      checkBean(site, bean, "");
    }
  }

  /**
   * Reports a clash of types: a writer's must be allowed, and a reader's must hold all that is
   * allowed but null.
   */
  private boolean fits(Site site, JsonType type) {
    Shape shape = site.shape();
    boolean fits = reading
        ? isUntyped(shape)
            || shape.types().stream()
                .allMatch(sent -> sent == type
                    || sent == JsonType.NULL
                    || (sent == JsonType.INTEGER && type == JsonType.NUMBER))
        : shape.allows(type)
            || (type == JsonType.NUMBER
                && shape.allows(JsonType.INTEGER)
                && !isBinaryFraction(site.type()));
    if (!fits) {
      report(site, nameOf(site.type()) + " is " + type + " in JSON, but the schema says " + shape);
    }
    return fits;
  }

  private void checkScalar(Site site, Form.Scalar scalar) {
    if (fits(site, scalar.type()) && scalar.format() != null) {
      site.shape()
          .format()
          .filter(format -> TYPE_FOR_FORMAT.containsKey(format) && !format.equals(scalar.format()))
          .ifPresent(format -> report(
              site,
              nameOf(site.type()) + " does not have the format " + format + "; use "
                  + TYPE_FOR_FORMAT.get(format)));
    }
  }

  private void checkConstants(Site site, List<JsonNode> constants) {
    Optional<List<JsonNode>> listed = site.shape().values();
    if (listed.isEmpty()) {
      if (constants.stream().allMatch(JsonNode::isString)) {
        fits(site, JsonType.STRING);
      }
      return;
    }
    for (JsonNode value : reading ? listed.get() : constants) {
      if (reading && !value.isNull() && !canRead(site.type(), value)) {
        report(
            site,
            "the schema allows " + value + ", which the enum " + nameOf(site.type()) + " lacks"
                + hint(value, constants));
      } else if (!reading && listed.get().stream().noneMatch(allowed -> isSame(allowed, value))) {
        report(
            site,
            "the enum " + nameOf(site.type()) + " has " + value
                + ", which the schema does not allow" + hint(value, listed.get()));
      }
    }
  }

  private void checkChoice(Site site, Form.Choice choice) {
    String name = choice.discriminator();
    Optional<Shape> tag = site.shape().property(name);
    Site tagSite =
        new Site(site.field(), Violation.pathOf(site.path(), name), site.type(), site.shape());
    if (tag.isEmpty()) {
      report(
          tagSite,
          "the schema lacks the property that names the subtype"
              + Spelling.hint(name, site.shape().properties().keySet()));
      return;
    }
    Optional<List<String>> allowed = tag.get()
        .values()
        .map(values -> values.stream()
            .filter(value -> !value.isNull())
            .map(value -> value.asString(""))
            .toList());
    if (reading && !choice.hasDefault()) {
      allowed.orElse(List.of()).stream()
          .filter(value -> !choice.subtypes().containsKey(value))
          .forEach(value -> report(
              tagSite,
              "the schema allows '" + value + "', which names no subtype of " + nameOf(site.type())
                  + Spelling.hint(value, choice.subtypes().keySet())));
    }
    choice.subtypes().forEach((value, bean) -> {
      if (allowed.map(values -> values.contains(value)).orElse(true)) {
        checkBean(site.inner("", bean.type(), site.shape().where(name, value)), bean, name);
      } else if (!reading && (choice.subtypes().size() == 1 || !bean.type().equals(site.type()))) {
        report(
            tagSite,
            nameOf(bean.type()) + " is named '" + value + "', which the schema does not allow"
                + Spelling.hint(value, allowed.orElseThrow()));
      }
    });
  }

  private void checkBean(Site site, Form.Bean bean, String discriminator) {
    Shape shape = site.shape();
    if (!visited.add(List.of(bean, shape))) {
      return;
    }
    if (reading
        && bean.type().getRawClass().getTypeParameters().length > 0
        && !bean.type().hasGenericTypes()) {
      report(
          site,
          nameOf(bean.type())
              + " is a raw type, so its fields would hold maps instead of objects; give its type arguments");
      return;
    }
    Jackson2.problems(bean.type().getRawClass(), reading).forEach(old -> report(site, old));
    Set<String> required = shape.required();
    List<String> present = bean.properties().stream().map(Property::name).toList();
    for (Property property : bean.properties()) {
      List<String> names = reading ? property.names() : List.of(property.name());
      Optional<String> name =
          names.stream().filter(each -> shape.property(each).isPresent()).findFirst();
      Site field = new Site(
          property.toString(),
          Violation.pathOf(site.path(), name.orElse(property.name())),
          property.type(),
          name.flatMap(shape::property).orElse(Shape.any()));
      Jackson2.problems(property.declarations(), reading).forEach(old -> report(field, old));
      if (name.isEmpty()) {
        report(
            field,
            "the schema has no such property"
                + Spelling.hint(
                    property.name(),
                    shape.properties().keySet().stream()
                        .filter(each -> !present.contains(each))
                        .toList()));
        continue;
      }
      if (reading && !name.get().equals(discriminator)) {
        checkPresence(field, property, required.contains(name.get()));
      }
      check(field, forms.of(property));
    }
    for (String name : reading || bean.isOpen() ? Set.<String>of() : required) {
      if (!present.contains(name) && !name.equals(discriminator)) {
        report(
            new Site(nameOf(bean.type()), Violation.pathOf(site.path(), name), bean.type(), shape),
            "the schema requires this property, and no field writes it"
                + Spelling.hint(
                    name,
                    present.stream()
                        .filter(each -> shape.property(each).isEmpty())
                        .toList()));
      }
    }
  }

  private void checkPresence(Site field, Property property, boolean required) {
    JavaType type = property.type();
    boolean holdsNothing = type.isReferenceType()
        || type.getRawClass().getName().startsWith("java.util.Optional")
        || property.replacesNull();
    if (holdsNothing || !(type.isPrimitive() || property.isNonNull())) {
      return;
    }
    boolean nullable = isNullable(field.shape()) && !type.isTypeOrSubTypeOf(JsonNode.class);
    if (nullable || (!required && !property.hasInitialValue())) {
      report(
          field,
          "the property may be " + (nullable ? "null" : "absent") + ", "
              + (type.isPrimitive()
                  ? "which " + nameOf(type) + " cannot hold; use its boxed type or an Optional"
                  : "but the field is not @Nullable"));
    }
  }

  /**
   * Schemas often leave out {@code type} where it goes without saying, so that is not held against
   * a class.
   */
  private static boolean isUntyped(Shape shape) {
    return shape.types().equals(Shape.any().types());
  }

  private static boolean isNullable(Shape shape) {
    return shape.allows(JsonType.NULL) && !isUntyped(shape);
  }

  private static boolean isBinaryFraction(JavaType type) {
    return !type.hasRawClass(BigDecimal.class) && !type.hasRawClass(Number.class);
  }

  private static boolean canRead(JavaType type, JsonNode value) {
    try {
      return Mapper.INSTANCE.readerFor(type).readValue(value) != null;
    } catch (JacksonException e) {
      return false;
    }
  }

  private static boolean isSame(JsonNode a, JsonNode b) {
    return (a.isNumber() && b.isNumber())
        ? a.decimalValue().compareTo(b.decimalValue()) == 0
        : a.equals(b);
  }

  private static String hint(JsonNode value, List<JsonNode> candidates) {
    return Spelling.hint(
        value.stringValue(""),
        candidates.stream()
            .filter(JsonNode::isString)
            .map(JsonNode::stringValue)
            .toList());
  }

  private static String nameOf(JavaType type) {
    return type.getRawClass().getSimpleName();
  }

  private void report(Site site, String problem) {
    // A recursive type meets one mistake on several paths; the shortest is kept.
    problems.merge(
        List.of(site.field(), site.path().substring(site.path().lastIndexOf('.') + 1), problem),
        site.field() + " (" + site.path() + "): " + problem,
        (first, next) -> next.length() < first.length() ? next : first);
  }
}
