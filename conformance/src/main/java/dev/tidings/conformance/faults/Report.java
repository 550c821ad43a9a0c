package dev.tidings.conformance.faults;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The figures of the run on one broker. Each is printed as it comes, and kept for a table. */
final class Report {
  private final PrintStream out;
  private final String title;
  private final Map<String, String> figures = new LinkedHashMap<>();

  Report(PrintStream out, String title) {
    this.out = out;
    this.title = title;
  }

  /** Prints a line that the table leaves out. */
  void note(String line) {
    out.println(line);
  }

  void add(String label, String figure) {
    out.println(label + ": " + figure);
    figures.put(label, figure);
  }

  void add(String label, long count) {
    add(label, String.format(Locale.ROOT, "%,d", count));
  }

  static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.1f s", seconds);
  }

  /** Returns a Markdown table with a column for each report. */
  static String table(List<Report> reports) {
    return row("", reports, report -> report.title)
        + "|---".repeat(reports.size() + 1) + "|\n"
        + reports.stream()
            .flatMap(report -> report.figures.keySet().stream())
            .distinct()
            .map(label -> row(label, reports, report -> report.figures.getOrDefault(label, "")))
            .collect(Collectors.joining());
  }

  private static String row(String label, List<Report> reports, Function<Report, String> cell) {
    return reports.stream()
        .map(cell)
        .collect(Collectors.joining(" | ", "| " + label + " | ", " |\n"));
  }
}
