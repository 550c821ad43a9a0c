package dev.tidings.benchmarks.work;

import java.util.Map;

/** What a round's figure counts. */
public enum Measure {
  RATE("messages a second"),
  MEDIAN("ms"),
  P99("ms"),
  TIME("seconds"),
  ENCODING("microseconds"),
  DECODING("microseconds"),
  RESIDENT("MiB"),
  HEAP("MiB"),
  CPU("% of a core");

  private final String unit;

  Measure(String unit) {
    this.unit = unit;
  }

  /** Gives its unit. */
  public String unit() {
    return unit;
  }

  /** Whether one long round tells it, with no warm-up. */
  public boolean isSteady() {
    return this == HEAP || this == CPU;
  }

  /** Compares two figures, such that a higher ratio is better for the first. */
  public double ratio(double ours, double theirs) {
    return this == RATE ? ours / theirs : theirs / ours;
  }

  /** Gives the figure of so many messages, from a {@link System#nanoTime} until now. */
  public static Map<Measure, Double> rateSince(long start, long messages) {
    return Map.of(RATE, messages * 1e9 / (System.nanoTime() - start));
  }
}
