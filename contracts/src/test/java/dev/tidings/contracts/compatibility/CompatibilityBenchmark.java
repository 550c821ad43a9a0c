package dev.tidings.contracts.compatibility;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Times one job in a cold JVM, loading included. docs/compatibility.md gives the commands. */
public final class CompatibilityBenchmark {
  private CompatibilityBenchmark() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    List<Comparison> comparisons = switch (args[0]) {
      case "eiffel" -> EiffelPairsTest.consecutivePairs(Path.of(args[1]));
      case "wide" -> List.of(Schemas.compare(Schemas.wide(2_000, 10), Schemas.wide(2_000, 11)));
      case "explode" -> List.of(Schemas.compare(Schemas.pigeons(14), "{'type':'string'}"));
      default -> throw new IllegalArgumentException("usage: eiffel TESTDATA | wide | explode");
    };
    long millis = (System.nanoTime() - start) / 1_000_000;
    Map<Verdict, Integer> verdicts = new TreeMap<>();
    for (Comparison comparison : comparisons) {
      verdicts.merge(comparison.backward().verdict(), 1, Integer::sum);
      verdicts.merge(comparison.forward().verdict(), 1, Integer::sum);
    }
    System.out.printf("%s: %d pairs in %d ms, %s%n", args[0], comparisons.size(), millis, verdicts);
  }
}
