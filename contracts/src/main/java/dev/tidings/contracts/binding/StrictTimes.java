package dev.tidings.contracts.binding;

import com.ethlo.time.ITU;
import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Reads dates and times from ISO text alone. Jackson would also cut a time or an offset off to make
 * the text fit, and guess the unit of a number. A field with {@code @JsonFormat} is left to
 * Jackson.
 */
final class StrictTimes extends DelegatingDeserializer {
  private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
      Instant.class,
          text ->
              timestamp(text).map(OffsetDateTime::toInstant).orElseGet(() -> Instant.parse(text)),
      OffsetDateTime.class, text -> timestamp(text).orElseGet(() -> OffsetDateTime.parse(text)),
      ZonedDateTime.class, ZonedDateTime::parse,
      LocalDate.class, LocalDate::parse,
      LocalDateTime.class, LocalDateTime::parse,
      LocalTime.class, LocalTime::parse,
      OffsetTime.class, OffsetTime::parse,
      Duration.class, Duration::parse);

  private final Class<?> type;
  private final Function<String, Object> parse;

  private StrictTimes(Class<?> type, Function<String, Object> parse, ValueDeserializer<?> usual) {
    super(usual);
    this.type = type;
    this.parse = parse;
  }

  /**
   * Reads the form that RFC 3339 and ISO 8601 share. Nearly every message has one, and the JDK's
   * general parser would take a fifth of its time.
   */
  private static Optional<OffsetDateTime> timestamp(String text) {
    try {
      return text.startsWith("T", "yyyy-MM-dd".length())
          ? Optional.of(ITU.parseDateTime(text))
          : Optional.empty();
    } catch (DateTimeException another) {
      return Optional.empty();
    }
  }

  /**
   * The deserializer to use for a type, which is the usual one unless the type is a date or a time.
   */
  static ValueDeserializer<?> guard(Class<?> type, ValueDeserializer<?> usual) {
    Function<String, Object> parse = PARSERS.get(type);
    return parse == null || !usual.getClass().getName().startsWith("tools.jackson.")
        ? usual
        : new StrictTimes(type, parse, usual);
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> usual) {
    return new StrictTimes(type, parse, usual);
  }

  @Override
  public ValueDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) {
    return property != null && property.getAnnotation(JsonFormat.class) != null
        ? _delegatee.createContextual(context, property)
        : this;
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      throw new Misfit(parser, type.getSimpleName() + " is read from ISO 8601 text alone");
    }
    try {
      return parse.apply(parser.getString());
    } catch (DateTimeException e) {
      throw new Misfit(parser, "the text does not fit " + type.getSimpleName());
    }
  }
}
