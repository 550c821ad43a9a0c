package dev.tidings.benchmarks.work;

import dev.tidings.Contract;
import dev.tidings.Key;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An event of any size, and unlike {@link Order}: its schema has references and open objects, and
 * its text is not all ASCII.
 */
@Contract(name = Survey.CONTRACT, version = "1.0")
public record Survey(int seq, @Key String site, List<Sample> samples) {
  /** The name of its contract. */
  public static final String CONTRACT = "bench.survey";

  /** One measurement. */
  public record Sample(
      Instant at,
      String unit,
      double value,
      @Nullable Probe probe,
      @Nullable List<String> tags,
      @Nullable String remark) {}

  /** What measured. */
  public record Probe(UUID id, int depth) {}

  /** The next major version. */
  @Contract(name = CONTRACT, version = "2.0")
  public record Next(int seq, String station, List<Sample> readings) {}

  private static final int BYTES_BESIDE_SAMPLES = 45;
  private static final int MEAN_SAMPLE_BYTES = 150;

  /** Gives samples that make a survey of about this size. */
  static List<Sample> samples(int bytes) {
    Random random = new Random(bytes);
    Instant start = Instant.parse("2030-01-31T09:30:00Z");
    return IntStream.range(0, Math.max(1, (bytes - BYTES_BESIDE_SAMPLES) / MEAN_SAMPLE_BYTES))
        .mapToObj(i -> i % 2 == 0
            ? new Sample(start.plusSeconds(i), "°C", random.nextInt(4000) / 100.0, null, null, null)
            : new Sample(
                start.plusSeconds(i),
                "µg/m³",
                random.nextDouble(),
                new Probe(new UUID(random.nextLong(), random.nextLong()), i % 40),
                List.of("calibrated", "north-bank"),
                "Trüb nach Regen, Probe wiederholt – 再測定"))
        .toList();
  }
}
