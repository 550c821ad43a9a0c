package dev.tidings.benchmarks.harness;

import dev.tidings.contracts.Json;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The rounds of one row on one broker. Its ratio is the median of the rounds' own ratios. */
public final class Result {
  record Round(double ours, double theirs) {
    double ratio() {
      return ours / theirs;
    }
  }

  private record Spread(double median, double least, double most) {
    static Spread of(List<Round> rounds, ToDoubleFunction<Round> figure) {
      double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
      int last = sorted.length - 1;
      return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    String show(String form) {
      return String.format(
          Locale.ROOT, form + " (" + form + " to " + form + ")", median, least, most);
    }
  }

  private final Row row;
  private final String broker;
  private final Spread ours;
  private final Spread theirs;
  private final Spread ratio;

  Result(Row row, String broker, List<Round> rounds) {
    this.row = row;
    this.broker = broker;
    this.ours = Spread.of(rounds, Round::ours);
    this.theirs = Spread.of(rounds, Round::theirs);
    this.ratio = Spread.of(rounds, Round::ratio);
  }

  /** Gives the medians as a line of JSON. */
  public String toJson() {
    return Json.mapper()
        .createObjectNode()
        .put("name", row.name())
        .put("broker", broker)
        .put("peer", row.peer())
        .put("ours", Math.round(ours.median()))
        .put("theirs", Math.round(theirs.median()))
        .put("ratio", Math.floor(ratio.median() * 1000) / 1000)
        .put("target", row.target())
        .toString();
  }

  @Override
  public String toString() {
    return String.join(
        "\n",
        row.name() + ", on " + broker + ", in " + row.unit() + ":",
        "  %-12s%s".formatted("Tidings", ours.show("%,.0f")),
        "  %-12s%s".formatted(row.peer(), theirs.show("%,.0f")),
        "  %-12s%s, which %s the target of %s"
            .formatted(
                "ratio",
                ratio.show("%.2f"),
                ratio.median() >= row.target() ? "meets" : "MISSES",
                row.target()));
  }
}
