package dev.tidings.contracts.binding;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tidings.contracts.JsonType;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.bean.BeanSerializerBase;

/** Asks Jackson how it writes or reads types, which also warms its caches. For one thread. */
final class Forms {
  private static final Form OPAQUE = new Form.Opaque();
  private static final String NAMES_CLASS = "would put a Java class name in messages";
  private static final Map<Class<?>, Form> SCALARS = scalars();

  private final boolean reading;
  private final SerializationContext out = Mapper.INSTANCE._serializationContext();
  private final DeserializationContext in = Mapper.INSTANCE._deserializationContext();
  private final Map<JavaType, Form> known = new HashMap<>();

  private Forms(boolean reading) {
    this.reading = reading;
  }

  static Forms forWriting() {
    return new Forms(false);
  }

  static Forms forReading() {
    return new Forms(true);
  }

  Form of(JavaType type) {
    return known.computeIfAbsent(type, unused -> {
      try {
        return describe(type);
      } catch (JacksonException e) {
        return new Form.Unusable("cannot be bound: " + Mapper.reason(e));
      }
    });
  }

  /** The form of a property's value, which its annotations may change past knowing. */
  Form of(Property property) {
    List<Class<? extends Annotation>> overrides = List.of(
        reading ? JsonDeserialize.class : JsonSerialize.class,
        JsonFormat.class,
        JsonRawValue.class,
        JsonTypeInfo.class);
    if (property.annotation(JsonTypeInfo.class).filter(Forms::namesClass).isPresent()) {
      return new Form.Unusable(NAMES_CLASS + "; use JsonTypeInfo.Id.NAME");
    }
    return overrides.stream().anyMatch(property::isAnnotated) ? OPAQUE : of(property.type());
  }

  private Form describe(JavaType type) {
    Class<?> raw = type.getRawClass();
    if (SCALARS.containsKey(raw)) {
      return SCALARS.get(raw);
    }
    if (Mapper.namesClass(raw)
        || (type.isMapLikeType() && Mapper.namesClass(type.getKeyType().getRawClass()))) {
      return new Form.Unusable(NAMES_CLASS);
    }
    if (type.isJavaLangObject() || JsonNode.class.isAssignableFrom(raw)) {
      return OPAQUE;
    }
    AnnotatedClass annotated = out.introspectClassAnnotations(type);
    JsonTypeInfo typeInfo = annotated.getAnnotation(JsonTypeInfo.class);
    if (typeInfo != null && typeInfo.use() != JsonTypeInfo.Id.NONE) {
      return namesClass(typeInfo)
          ? new Form.Unusable(NAMES_CLASS + "; use JsonTypeInfo.Id.NAME")
          : choice(type, annotated, typeInfo);
    }
    Object handler =
        reading ? in.findNonContextualValueDeserializer(type) : out.findValueSerializer(type);
    if (!handler.getClass().getName().startsWith("tools.jackson.")
        || annotated.hasAnnotation(JsonFormat.class)) {
      return OPAQUE;
    }
    if (type.isEnumType()) {
      return new Form.Constants(Arrays.stream(raw.getEnumConstants())
          .<JsonNode>map(Mapper.INSTANCE::valueToTree)
          .toList());
    }
    var value = out.introspectBeanDescription(type, annotated).findJsonValueAccessor();
    if (value != null
        && !(reading
            && handler instanceof BeanDeserializerBase bean
            && !isMadeFromValue(bean.getValueInstantiator()))) {
      return value.getType().equals(type) ? OPAQUE : new Form.Wrapper(value.getType());
    }
    if (type.isReferenceType()) {
      return new Form.Wrapper(type.getContentType());
    }
    if (type.isContainerType()) {
      return type.isMapLikeType()
          ? new Form.Dictionary(type.getContentType())
          : new Form.Sequence(type.getContentType());
    }
    return bean(type);
  }

  private Form bean(JavaType type) {
    Map<String, JavaType> bound = new LinkedHashMap<>();
    BeanDescription description;
    boolean isOpen = false;
    if (reading) {
      Object handler = in.findNonContextualValueDeserializer(type);
      if (handler instanceof AbstractDeserializer) {
        return new Form.Unusable(
            "is abstract; name its subtypes with @JsonTypeInfo(use = NAME) and @JsonSubTypes");
      }
      if (!(handler instanceof BeanDeserializerBase bean)) {
        return OPAQUE;
      }
      ValueInstantiator maker = bean.getValueInstantiator();
      if (!maker.canCreateUsingDefault() && !maker.canCreateFromObjectWith()) {
        return isMadeFromValue(maker)
            ? OPAQUE
            : new Form.Unusable(
                "has no constructor to call; make it a record or a static class with a no-argument constructor or a @JsonCreator");
      }
      if (maker.canCreateUsingDelegate()) {
        return OPAQUE;
      }
      Consumer<SettableBeanProperty> note = property -> {
        if (!property.isIgnorable()) {
          bound.put(property.getName(), property.getType());
        }
      };
      bean.creatorProperties().forEachRemaining(note);
      bean.properties().forEachRemaining(note);
      description = in.introspectBeanDescription(type);
    } else {
      if (!type.isConcrete()
          || !(out.findValueSerializer(type) instanceof BeanSerializerBase bean)) {
        return OPAQUE;
      }
      bean.properties()
          .forEachRemaining(property -> bound.put(property.getName(), property.getType()));
      description = out.introspectBeanDescription(type);
      isOpen = description.findAnyGetter() != null;
    }
    List<Property> properties = new ArrayList<>();
    for (BeanPropertyDefinition definition : description.findProperties()) {
      JavaType declared = bound.get(definition.getName());
      Property property = new Property(
          type.getRawClass(),
          definition,
          declared == null ? definition.getPrimaryType() : declared);
      if (property.isAnnotated(JsonUnwrapped.class)) {
        isOpen = true;
      } else if (declared != null && !property.isAnnotated(JsonAnyGetter.class)) {
        properties.add(property);
      }
    }
    return new Form.Bean(type, properties, isOpen);
  }

  private Form choice(JavaType type, AnnotatedClass annotated, JsonTypeInfo typeInfo) {
    TypeSerializer naming = out.findTypeSerializer(type);
    boolean isProperty = typeInfo.include() == JsonTypeInfo.As.PROPERTY
        || typeInfo.include() == JsonTypeInfo.As.EXISTING_PROPERTY;
    if (naming == null
        || !isProperty
        || typeInfo.use() == JsonTypeInfo.Id.DEDUCTION
        || typeInfo.use() == JsonTypeInfo.Id.CUSTOM) {
      return OPAQUE;
    }
    Map<String, Form.Bean> subtypes = new LinkedHashMap<>();
    for (NamedType named : out.getConfig()
        .getSubtypeResolver()
        .collectAndResolveSubtypesByClass(out.getConfig(), annotated)) {
      if (type.getRawClass().isAssignableFrom(named.getType())) {
        JavaType subtype = out.constructSpecializedType(type, named.getType());
        Form form = subtype.isConcrete() ? bean(subtype) : OPAQUE;
        if (form instanceof Form.Unusable unusable) {
          return new Form.Unusable("has the subtype " + named.getType().getSimpleName() + ", which "
              + unusable.reason());
        }
        String name = subtype.isConcrete()
            ? naming.getTypeIdResolver().idFromValueAndType(out, null, named.getType())
            : null;
        if (name != null) {
          subtypes.put(
              name,
              form instanceof Form.Bean bean ? bean : new Form.Bean(subtype, List.of(), true));
        }
      }
    }
    return new Form.Choice(
        naming.getPropertyName(), subtypes, typeInfo.defaultImpl() != JsonTypeInfo.class);
  }

  private static boolean isMadeFromValue(ValueInstantiator maker) {
    return maker.canCreateUsingDelegate()
        || maker.canCreateUsingArrayDelegate()
        || maker.canCreateFromString()
        || maker.canCreateFromInt()
        || maker.canCreateFromLong()
        || maker.canCreateFromDouble()
        || maker.canCreateFromBoolean()
        || maker.canCreateFromBigDecimal()
        || maker.canCreateFromBigInteger();
  }

  private static boolean namesClass(JsonTypeInfo typeInfo) {
    return typeInfo.use() == JsonTypeInfo.Id.CLASS
        || typeInfo.use() == JsonTypeInfo.Id.MINIMAL_CLASS;
  }

  private static Map<Class<?>, Form> scalars() {
    Map<Class<?>, Form> forms = new HashMap<>();
    BiConsumer<Form, List<Class<?>>> add =
        (form, types) -> types.forEach(type -> forms.put(type, form));
    add.accept(new Form.Scalar(JsonType.BOOLEAN, null), List.of(boolean.class, Boolean.class));
    add.accept(
        new Form.Scalar(JsonType.INTEGER, null),
        List.of(
            byte.class,
            Byte.class,
            short.class,
            Short.class,
            int.class,
            Integer.class,
            long.class,
            Long.class,
            BigInteger.class,
            OptionalInt.class,
            OptionalLong.class));
    add.accept(
        new Form.Scalar(JsonType.NUMBER, null),
        List.of(
            float.class,
            Float.class,
            double.class,
            Double.class,
            BigDecimal.class,
            Number.class,
            OptionalDouble.class));
    add.accept(
        new Form.Scalar(JsonType.STRING, null),
        List.of(
            String.class,
            CharSequence.class,
            char.class,
            Character.class,
            char[].class,
            byte[].class,
            URI.class,
            URL.class,
            Locale.class,
            Currency.class,
            ZoneId.class,
            ZoneOffset.class));
    add.accept(new Form.Scalar(JsonType.STRING, "uuid"), List.of(UUID.class));
    add.accept(
        new Form.Scalar(JsonType.STRING, "date-time"),
        List.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class, Date.class));
    add.accept(new Form.Scalar(JsonType.STRING, "date"), List.of(LocalDate.class));
    add.accept(new Form.Scalar(JsonType.STRING, "time"), List.of(OffsetTime.class));
    add.accept(new Form.Scalar(JsonType.STRING, "duration"), List.of(Duration.class, Period.class));
    add.accept(
        new Form.Scalar(JsonType.STRING, "local"),
        List.of(LocalDateTime.class, LocalTime.class, YearMonth.class, MonthDay.class));
    return Map.copyOf(forms);
  }
}
