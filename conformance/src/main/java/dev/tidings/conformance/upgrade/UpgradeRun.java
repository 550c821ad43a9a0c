package dev.tidings.conformance.upgrade;

import dev.tidings.conformance.rig.BrokerKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The program behind {@code scripts/upgrade}. */
public final class UpgradeRun {
  private static final String USAGE = """
      Usage: scripts/upgrade [--broker artemis|rabbitmq]

      Stores messages, rows and a registry with each release, and opens them with the current code.
      Then runs an instance of each in the same groups. It does all that twice on each broker, the
      second time with declare=false and no right to create anything.

      Exits with 0 if every check passed, 1 if one failed, 2 for a wrong call.
      """;
  private static final Path LOGS = Path.of("target/upgrade");

  private UpgradeRun() {}

  /** Runs what the arguments say, and exits with its verdict. */
  public static void main(String[] args) throws IOException {
    System.exit(run(List.of(args)));
  }

  private static int run(List<String> args) throws IOException {
    if (args.contains("--help")) {
      System.out.print(USAGE);
      return 0;
    }
    List<Release> releases = new ArrayList<>();
    List<BrokerKind> brokers = List.of(BrokerKind.values());
    try {
      for (int i = 0; i < args.size(); i += 2) {
        String value = i + 1 < args.size() ? args.get(i + 1) : "";
        switch (args.get(i)) {
          case "--release" -> releases.add(Release.parse(value));
          case "--broker" -> brokers = List.of(broker(value));
          default -> throw new IllegalArgumentException("Unknown: " + args.get(i));
        }
      }
      if (releases.isEmpty()) {
        throw new IllegalArgumentException("No release was given");
      }
    } catch (IllegalArgumentException e) {
      System.out.print(e.getMessage() + "\n\n" + USAGE);
      return 2;
    }
    boolean passed = true;
    for (Release release : releases) {
      passed &= check(release, brokers);
    }
    System.out.println((passed ? "PASSED" : "FAILED") + "; the logs are in " + LOGS);
    return passed ? 0 : 1;
  }

  private static BrokerKind broker(String name) {
    return Stream.of(BrokerKind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is no broker"));
  }

  private static boolean check(Release release, List<BrokerKind> brokers) throws IOException {
    List<Upgrade> columns = new ArrayList<>();
    for (BrokerKind kind : brokers) {
      for (boolean declare : List.of(true, false)) {
        Upgrade upgrade = new Upgrade(release, kind, declare);
        System.out.println("== from " + release.name() + " on " + upgrade.title());
        upgrade.run(LOGS);
        upgrade.breaches().forEach(breach -> System.out.println("  " + breach));
        columns.add(upgrade);
      }
    }
    System.out.println();
    printRow("From " + release.name(), columns.stream().map(Upgrade::title));
    columns.stream()
        .flatMap(column -> column.cells().keySet().stream())
        .distinct()
        .forEach(row -> printRow(
            row, columns.stream().map(column -> column.cells().getOrDefault(row, "not run"))));
    return columns.stream().allMatch(column -> column.breaches().isEmpty());
  }

  private static void printRow(String label, Stream<String> cells) {
    System.out.println(Stream.concat(Stream.of(label), cells)
        .map(cell -> String.format("%-25s", cell))
        .collect(Collectors.joining())
        .stripTrailing());
  }
}
