package dev.tidings.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import dev.tidings.benchmarks.work.Measure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The rounds of one row. Its ratio is the median of the rounds' own ratios. */
public final class Result {
  private record Spread(double median, double least, double most) {
    static <T> Spread of(List<T> rounds, ToDoubleFunction<T> figure) {
      double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
      int last = sorted.length - 1;
      return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    String show(MathContext digits) {
      return text(median, digits) + " (" + text(least, digits) + " to " + text(most, digits) + ")";
    }
  }

  private static final MathContext FIGURE = new MathContext(3);

  /** Never upwards, so that a miss cannot be shown as its target. */
  private static final MathContext RATIO = new MathContext(3, RoundingMode.DOWN);

  private final Row row;
  private final Spread ours;
  private final Spread theirs;
  private final Spread ratio;

  Result(Row row, List<Map<Entrant, Map<Measure, Double>>> rounds) {
    this.row = row;
    this.ours = Spread.of(rounds, round -> figure(round, row.ours()));
    this.theirs = Spread.of(rounds, round -> figure(round, row.theirs()));
    this.ratio = Spread.of(
        rounds,
        round -> row.measure().ratio(figure(round, row.ours()), figure(round, row.theirs())));
  }

  private double figure(Map<Entrant, Map<Measure, Double>> round, Entrant entrant) {
    return requireNonNull(requireNonNull(round.get(entrant)).get(row.measure()));
  }

  /** Gives the medians as a line of JSON. */
  public String toJson(String broker) {
    return Player.JSON
        .createObjectNode()
        .put("name", row.name())
        .put("broker", broker)
        .put("peer", row.theirs().name())
        .put("ours", rounded(ours.median(), FIGURE).doubleValue())
        .put("theirs", rounded(theirs.median(), FIGURE).doubleValue())
        .put("ratio", rounded(ratio.median(), RATIO).doubleValue())
        .put("target", row.target())
        .toString();
  }

  /** Gives it for people. */
  public String toText(String broker) {
    return "%s, %s, in %s:%n  Tidings %s; %s %s%n  ratio %s%s"
        .formatted(
            row.name(),
            broker,
            row.measure().unit(),
            ours.show(FIGURE),
            row.theirs().name(),
            theirs.show(FIGURE),
            ratio.show(RATIO),
            row.target() == 0
                ? ""
                : ", which " + (ratio.median() >= row.target() ? "meets" : "MISSES")
                    + " the target of " + text(row.target(), FIGURE));
  }

  private static BigDecimal rounded(double figure, MathContext digits) {
    return BigDecimal.valueOf(figure).round(digits).stripTrailingZeros();
  }

  private static String text(double figure, MathContext digits) {
    BigDecimal number = rounded(figure, digits);
    return String.format(Locale.ROOT, "%,." + Math.max(0, number.scale()) + "f", number);
  }
}
