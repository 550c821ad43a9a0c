package dev.tidings.contracts.binding;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidings.contracts.Json;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.ext.javatime.ser.OffsetTimeSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.LogicalType;

/**
 * Jackson, set up so that binding loses nothing in silence and loads no class that a message names.
 */
final class Mapper {
  static final JsonMapper INSTANCE = Json.mapper()
      .rebuild()
      .changeDefaultPropertyInclusion(unused ->
          JsonInclude.Value.construct(JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS))
      .disable(
          MapperFeature.SORT_PROPERTIES_ALPHABETICALLY, MapperFeature.ALLOW_COERCION_OF_SCALARS)
      .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
      .disable(
          DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
          DeserializationFeature.ACCEPT_FLOAT_AS_INT)
      .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
      .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
      // The second takes effect only for an enum that marks a constant with @JsonEnumDefaultValue.
      .enable(
          EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
          EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
      .disable(
          DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
          DateTimeFeature.WRITE_DATES_WITH_CONTEXT_TIME_ZONE)
      .withCoercionConfigDefaults(
          all -> all.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
      .withCoercionConfig(
          LogicalType.Textual,
          text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
              .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
              .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
      .polymorphicTypeValidator(new NoClassNames())
      .addModule(module())
      .build();

  private Mapper() {}

  /** Jackson's message on one line, without its advice on settings that users cannot reach. */
  static String reason(JacksonException e) {
    return String.valueOf(e.getOriginalMessage())
        .replaceAll("\\s+", " ")
        .replaceFirst(" \\((?:but (?:could|might)|set `|enable|disable).*", "");
  }

  private static SimpleModule module() {
    SimpleModule module = new SimpleModule("tidings");
    ExactNumbers.addTo(module);
    module.addAbstractTypeMapping(Set.class, LinkedHashSet.class);
    // RFC 3339 wants the seconds even when they are zero.
    module.addSerializer(
        new OffsetTimeSerializer(
            OffsetTimeSerializer.INSTANCE, DateTimeFormatter.ISO_OFFSET_TIME, false) {});
    module.addSerializer(byte[].class, new AsBase64());
    module.addKeyDeserializer(Class.class, new KeyDeserializer() {
      @Override
      public Object deserializeKey(String key, DeserializationContext context) {
        return refuseClass(context);
      }
    });
    module.setDeserializerModifier(new ValueDeserializerModifier() {
      @Override
      public ValueDeserializer<?> modifyDeserializer(
          DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> usual) {
        Class<?> type = bean.getBeanClass();
        if (namesClass(type)) {
          return new ValueDeserializer<Object>() {
            @Override
            public Object deserialize(JsonParser parser, DeserializationContext context) {
              return refuseClass(context);
            }
          };
        }
        return StrictTimes.guard(type, usual);
      }
    });
    return module;
  }

  static boolean namesClass(Class<?> type) {
    return type == Class.class || type == JavaType.class;
  }

  private static Object refuseClass(DeserializationContext context) {
    throw new Misfit(context.getParser(), "a message may not name a Java class");
  }

  /** Jackson would put a binary node in the tree, which is no string to the validator. */
  private static final class AsBase64 extends ValueSerializer<byte[]> {

    @Override
    public void serialize(byte[] value, JsonGenerator generator, SerializationContext context) {
      generator.writeString(Base64.getEncoder().encodeToString(value));
    }
  }

  private static final class NoClassNames extends PolymorphicTypeValidator.Base {
    @Override
    public Validity validateBaseType(DatabindContext context, JavaType baseType) {
      return Validity.DENIED;
    }
  }
}
