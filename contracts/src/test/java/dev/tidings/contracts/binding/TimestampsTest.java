package dev.tidings.contracts.binding;

import static dev.tidings.contracts.Schemas.schema;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Provide;
import tools.jackson.databind.node.StringNode;

class TimestampsTest {
  private static final Binding<Instant> INSTANT = Binding.of(Instant.class, schema("{}"));
  private static final Binding<OffsetDateTime> OFFSET =
      Binding.of(OffsetDateTime.class, schema("{}"));

  @Provide
  Arbitrary<String> nearlyTimestamps() {
    return Combinators.combine(
            Arbitraries.of("2026", "2024", "0000", "9999", "+12026", "-0001", "202", "2o26"),
            Arbitraries.of("-03-01", "-12-31", "-02-29", "-06-30", "-13-01", "-04-31", "-3-1"),
            Arbitraries.of("T", "T", "T", "t", " "),
            Arbitraries.of(
                "09:15:00", "00:00:00", "23:59:59", "23:59:60", "24:00:00", "09:15", "09:60:00"),
            Arbitraries.of("", "", ".1", ".120", ".123456789", ".1234567891", ".", ",5"),
            Arbitraries.of(
                "Z",
                "Z",
                "z",
                "+05:30",
                "-03:00",
                "-00:30",
                "-00:00",
                "+18:01",
                "+01:60",
                "+0100",
                "+01",
                "+01:00:30",
                "",
                "Z "))
        .as((year, day, mark, time, fraction, zone) -> year + day + mark + time + fraction + zone)
        .flatMap(text -> Arbitraries.integers()
            .between(0, 3 * text.length())
            .map(end -> text.substring(0, Math.min(end, text.length()))));
  }

  @net.jqwik.api.Property(tries = 20_000, seed = "1")
  void aTimestampIsReadOrRefusedAsTheJdkDoes(@ForAll("nearlyTimestamps") String text) {
    assertThat(attempt(() -> INSTANT.fromTree(StringNode.valueOf(text))))
        .isEqualTo(attempt(() -> Instant.parse(text)));
    assertThat(attempt(() -> OFFSET.fromTree(StringNode.valueOf(text))))
        .isEqualTo(attempt(() -> OffsetDateTime.parse(text)));
  }

  private static Optional<Object> attempt(Supplier<Object> reading) {
    try {
      return Optional.of(reading.get());
    } catch (BindingException | DateTimeException refused) {
      return Optional.empty();
    }
  }
}
