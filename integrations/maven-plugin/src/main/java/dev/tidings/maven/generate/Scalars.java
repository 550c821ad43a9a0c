package dev.tidings.maven.generate;

import com.palantir.javapoet.TypeName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The Java types of strings and numbers. */
final class Scalars {
  /** A duration is missing, since no Java type holds both {@code P1M} and {@code PT1H}. */
  private static final Map<String, Class<?>> FORMATS = Map.of(
      "date-time",
      OffsetDateTime.class,
      "date",
      LocalDate.class,
      "time",
      OffsetTime.class,
      "uuid",
      UUID.class,
      "uri",
      URI.class);

  private Scalars() {}

  static TypeName string(Place place) {
    // Java may spell a value another way, which a rule about the text could refuse.
    boolean spellingMatters =
        Stream.of("pattern", "minLength", "maxLength", "enum", "const").anyMatch(place::has);
    return TypeName.get(
        spellingMatters
            ? String.class
            : FORMATS.getOrDefault(place.shape().format().orElse(""), String.class));
  }

  static TypeName integer(Place place) {
    boolean isWide = place
        .numbers()
        .anyMatch(number -> number.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0
            || number.compareTo(BigDecimal.valueOf(Long.MIN_VALUE)) < 0);
    return TypeName.get(isWide ? BigInteger.class : Long.class);
  }
}
