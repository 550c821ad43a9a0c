package dev.tidings.registry;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Json;
import dev.tidings.manifest.Manifest;
import java.lang.reflect.RecordComponent;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.std.FromStringDeserializer;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** The JSON form of this package's records and of a {@link Manifest}, as the HTTP API has it. */
public final class RegistryJson {
  private static final JsonMapper MAPPER = Json.mapper()
      .rebuild()
      .addModule(new SimpleModule()
          .addSerializer(ContractId.class, ToStringSerializer.instance)
          .addDeserializer(ContractId.class, new IdReader()))
      .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
      .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
      .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
      .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
      .withConfigOverride(
          List.class,
          list -> list.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY, Nulls.FAIL)))
      .withConfigOverride(
          Map.class,
          map -> map.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY, Nulls.FAIL)))
      .build();

  private RegistryJson() {}

  /** The mapper behind these methods. It ignores unknown properties. */
  public static JsonMapper mapper() {
    return MAPPER;
  }

  /** A value as one line of JSON. */
  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }

  /**
   * Reads a record that a user wrote, such as a manifest file. A misspelt property must not pass
   * for an absent one, so unknown ones are refused.
   *
   * @throws IllegalArgumentException naming the place and the cause
   */
  public static <T extends Record> T read(byte[] json, Class<T> type) {
    try {
      return read(Json.parse(json), type);
    } catch (Json.Malformed e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** The same, from a tree. */
  public static <T extends Record> T read(JsonNode json, Class<T> type) {
    if (!json.isObject()) {
      throw new IllegalArgumentException("$ must be a JSON object");
    }
    try {
      T value = MAPPER
          .readerFor(type)
          .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readValue(json);
      requireComplete(value, "$");
      return value;
    } catch (JacksonException e) {
      String place = e.getPath().stream()
          .map(step -> step.getPropertyName() == null
              ? "[" + step.getIndex() + "]"
              : "." + step.getPropertyName())
          .collect(Collectors.joining("", "$", ""));
      throw new IllegalArgumentException(place + " " + cause(e), e);
    }
  }

  private static String cause(JacksonException e) {
    if (e instanceof UnrecognizedPropertyException unknown) {
      return "is unknown; the properties are "
          + unknown.getKnownPropertyIds().stream()
              .map(Object::toString)
              .sorted()
              .toList();
    }
    if (e instanceof MismatchedInputException mismatch
        && LocalDate.class.equals(mismatch.getTargetType())) {
      return "must be a date such as 2030-12-31";
    }
    return e.getCause() instanceof IllegalArgumentException cause
        ? "is wrong: " + cause.getMessage()
        : "has a value of the wrong kind";
  }

  private static void requireComplete(Object value, String place) {
    if (value instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        requireComplete(items.get(i), place + "[" + i + "]");
      }
    } else if (value instanceof Record) {
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        Object member = valueOf(component, value);
        if (member != null) {
          requireComplete(member, place + "." + component.getName());
        } else if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          throw new IllegalArgumentException(place + "." + component.getName() + " is missing");
        }
      }
    }
  }

  private static @Nullable Object valueOf(RecordComponent component, Object owner) {
    try {
      return component.getAccessor().invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class IdReader extends FromStringDeserializer<ContractId> {
    IdReader() {
      super(ContractId.class);
    }

    @Override
    protected ContractId _deserialize(String text, DeserializationContext context) {
      return ContractId.parse(text);
    }
  }
}
