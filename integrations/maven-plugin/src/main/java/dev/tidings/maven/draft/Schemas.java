package dev.tidings.maven.draft;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import com.github.victools.jsonschema.module.jackson.JacksonSchemaModule;
import dev.tidings.contracts.Json;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Sets victools up to describe a class as Tidings writes it. */
final class Schemas {
  private static final JsonMapper ENUMS =
      Json.mapper().rebuild().disable(EnumFeature.WRITE_ENUMS_USING_TO_STRING).build();
  private static final Set<Class<?>> OPTIONALS =
      Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  /** The types that victools lacks, or describes otherwise than they are written. */
  private static final Map<Class<?>, ObjectNode> SCALARS = scalars();

  private Schemas() {}

  static ObjectNode of(Class<?> type) {
    SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
            SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
        .with(Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES, Option.NULLABLE_ARRAY_ITEMS_ALLOWED)
        .without(Option.FLATTENED_OPTIONALS);
    config.forTypesInGeneral().withCustomDefinitionProvider(Schemas::special);
    config.with(new JacksonSchemaModule(JacksonOption.RESPECT_JSONPROPERTY_REQUIRED));
    // Properties stay in the order of their fields.
    config
        .forTypesInGeneral()
        .withPropertySorter((unused, unusedToo) -> 0)
        .withSubtypeResolver(Schemas::permitted);
    config
        .forFields()
        .withRequiredCheck(Schemas::isRequired)
        .withNullableCheck(Schemas::hasNullableItems);
    return new SchemaGenerator(config.build()).generateSchema(type);
  }

  private static @Nullable CustomDefinition special(
      ResolvedType type, SchemaGenerationContext context) {
    Class<?> raw = type.getErasedType();
    ObjectNode schema = Json.mapper().createObjectNode();
    if (SCALARS.containsKey(raw)) {
      return new CustomDefinition(SCALARS.get(raw).deepCopy(), true);
    }
    if (JsonNode.class.isAssignableFrom(raw)) {
      return new CustomDefinition(schema, true);
    }
    if (raw.isEnum()) {
      List<JsonNode> values = Arrays.stream(raw.getEnumConstants())
          .<JsonNode>map(ENUMS::valueToTree)
          .toList();
      if (values.stream().allMatch(JsonNode::isString)) {
        schema.put("type", "string");
      }
      schema.putArray("enum").addAll(values);
      return new CustomDefinition(schema);
    }
    Optional<ResolvedType> content = raw == Optional.class
        ? type.getTypeParameters().stream().findFirst()
        : Arrays.stream(raw.getDeclaredMethods())
            .filter(method -> method.isAnnotationPresent(JsonValue.class))
            .findFirst()
            .map(method -> context.getTypeContext().resolve(method.getGenericReturnType()));
    if (content.isEmpty()) {
      return null;
    }
    // A reference is filled in later, so it must be a member and not be copied; victools then drops
    // the allOf.
    schema.putArray("allOf").add(context.createDefinitionReference(content.get()));
    return new CustomDefinition(schema, true);
  }

  /** Jackson finds the subtypes of a sealed type without being told of them. */
  private static @Nullable List<ResolvedType> permitted(
      ResolvedType type, SchemaGenerationContext context) {
    Class<?> raw = type.getErasedType();
    return raw.isSealed() && raw.isAnnotationPresent(JsonTypeInfo.class)
        ? Arrays.stream(raw.getPermittedSubclasses())
            .map(subtype -> context.getTypeContext().resolveSubtype(type, subtype))
            .toList()
        : null;
  }

  private static boolean isRequired(FieldScope field) {
    return !OPTIONALS.contains(field.getDeclaredType().getErasedType())
        && !isNullable(field.getRawMember())
        && !isNullable(field.getRawMember().getAnnotatedType());
  }

  /** A null field is left out of a message, so only an item is ever written as null. */
  private static boolean hasNullableItems(FieldScope field) {
    return field.isFakeContainerItemScope()
        && field.getRawMember().getAnnotatedType() instanceof AnnotatedParameterizedType container
        && isNullable(container.getAnnotatedActualTypeArguments()[0]);
  }

  /** By simple name, since many libraries have a {@code Nullable}. */
  private static boolean isNullable(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(each -> each.annotationType().getSimpleName().equals("Nullable"));
  }

  private static Map<Class<?>, ObjectNode> scalars() {
    Map<Class<?>, ObjectNode> scalars = new HashMap<>();
    Function<String, ObjectNode> typed =
        type -> Json.mapper().createObjectNode().put("type", type);
    Map.<String, List<Class<?>>>of(
            "date-time",
                List.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class, Date.class),
            "date", List.of(LocalDate.class),
            "time", List.of(OffsetTime.class),
            "uuid", List.of(UUID.class),
            "uri", List.of(URI.class, URL.class))
        .forEach((format, types) ->
            types.forEach(type -> scalars.put(type, typed.apply("string").put("format", format))));
    Map.<String, List<Class<?>>>of(
            "string",
                List.of(
                    // The format "duration" has no fractions or signs, and these do.
                    Duration.class,
                    Period.class,
                    LocalDateTime.class,
                    LocalTime.class,
                    YearMonth.class,
                    MonthDay.class,
                    ZoneId.class,
                    ZoneOffset.class,
                    Locale.class,
                    Currency.class,
                    char[].class),
            "integer", List.of(OptionalInt.class, OptionalLong.class, byte.class, Byte.class),
            "number", List.of(OptionalDouble.class))
        .forEach((name, types) -> types.forEach(type -> scalars.put(type, typed.apply(name))));
    scalars.put(byte[].class, typed.apply("string").put("contentEncoding", "base64"));
    return Map.copyOf(scalars);
  }
}
