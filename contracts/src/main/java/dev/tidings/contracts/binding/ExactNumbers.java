package dev.tidings.contracts.binding;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.module.SimpleModule;

/**
 * Reads a number into a Java type only if it fits: 1.0 is an int, while 1.5 and 3000000000 are not.
 */
final class ExactNumbers<T> extends StdScalarDeserializer<T> {
  /** A few characters, such as 1e999999999, can stand for an integer that would fill the heap. */
  private static final int MAX_DIGITS = 10_000;

  private final Class<T> type;
  private final Function<JsonParser, T> read;
  private final @Nullable T empty;

  private ExactNumbers(Class<T> type, Function<JsonParser, T> read, @Nullable T empty) {
    super(type);
    this.type = type;
    this.read = read;
    this.empty = empty;
  }

  static void addTo(SimpleModule module) {
    add(module, int.class, Integer.class, parser -> Math.toIntExact(toLong(parser)));
    add(module, long.class, Long.class, ExactNumbers::toLong);
    add(module, short.class, Short.class, parser -> parser.getDecimalValue().shortValueExact());
    add(module, byte.class, Byte.class, parser -> parser.getDecimalValue().byteValueExact());
    add(module, double.class, Double.class, ExactNumbers::toDouble);
    add(module, float.class, Float.class, parser ->
        (float) inRange(parser.getNumberValue().floatValue(), parser));
    add(module, BigInteger.class, ExactNumbers::toBigInteger, null);
    add(
        module,
        OptionalInt.class,
        parser -> OptionalInt.of(Math.toIntExact(toLong(parser))),
        OptionalInt.empty());
    add(
        module,
        OptionalLong.class,
        parser -> OptionalLong.of(toLong(parser)),
        OptionalLong.empty());
    add(
        module,
        OptionalDouble.class,
        parser -> OptionalDouble.of(toDouble(parser)),
        OptionalDouble.empty());
    List.of(int[].class, long[].class, short[].class, double[].class, float[].class)
        .forEach(array -> addArray(module, array));
  }

  private static <T> void add(
      SimpleModule module, Class<T> primitive, Class<T> boxed, Function<JsonParser, T> read) {
    add(module, primitive, read, null);
    add(module, boxed, read, null);
  }

  private static <T> void add(
      SimpleModule module, Class<T> type, Function<JsonParser, T> read, @Nullable T empty) {
    module.addDeserializer(type, new ExactNumbers<>(type, read, empty));
  }

  /** Jackson reads arrays of primitives by rules of their own, so they go through a list. */
  private static <T> void addArray(SimpleModule module, Class<T> type) {
    module.addDeserializer(type, new ValueDeserializer<T>() {
      @Override
      public T deserialize(JsonParser parser, DeserializationContext context) {
        List<?> items = context.readValue(
            parser,
            context.getTypeFactory().constructCollectionType(List.class, type.getComponentType()));
        Object array = Array.newInstance(type.getComponentType(), items.size());
        for (int i = 0; i < items.size(); i++) {
          Array.set(array, i, items.get(i));
        }
        return type.cast(array);
      }
    });
  }

  @Override
  public T deserialize(JsonParser parser, DeserializationContext context) {
    if (!parser.currentToken().isNumeric()) {
      throw new Misfit(parser, "only a number fits " + type.getSimpleName());
    }
    try {
      return read.apply(parser);
    } catch (ArithmeticException e) {
      throw new Misfit(parser, "the number does not fit " + type.getSimpleName());
    }
  }

  @Override
  public @Nullable T getNullValue(DeserializationContext context) {
    if (type.isPrimitive()) {
      throw new Misfit(context.getParser(), type + " needs a value, but it is null or absent");
    }
    return empty;
  }

  @Override
  public Object getEmptyValue(DeserializationContext context) {
    return read.apply(zero(context));
  }

  private static JsonParser zero(DeserializationContext context) {
    JsonParser parser = context.treeAsTokens(context.getNodeFactory().numberNode(0));
    parser.nextToken();
    return parser;
  }

  private static long toLong(JsonParser parser) {
    JsonParser.NumberType kind = parser.getNumberType();
    return (kind == JsonParser.NumberType.INT || kind == JsonParser.NumberType.LONG)
        ? parser.getLongValue()
        : parser.getDecimalValue().longValueExact();
  }

  private static double toDouble(JsonParser parser) {
    return inRange(parser.getNumberValue().doubleValue(), parser);
  }

  private static double inRange(double rounded, JsonParser parser) {
    if (!Double.isFinite(rounded) || (rounded == 0 && parser.getDecimalValue().signum() != 0)) {
      throw new ArithmeticException();
    }
    return rounded;
  }

  private static BigInteger toBigInteger(JsonParser parser) {
    BigDecimal number = parser.getDecimalValue();
    if (Math.abs((long) number.scale()) > MAX_DIGITS) {
      throw new ArithmeticException();
    }
    return number.toBigIntegerExact();
  }
}
