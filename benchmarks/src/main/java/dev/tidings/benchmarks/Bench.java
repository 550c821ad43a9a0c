package dev.tidings.benchmarks;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.benchmarks.harness.Effort;
import dev.tidings.benchmarks.harness.Referee;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.suite.Scale;
import dev.tidings.benchmarks.suite.Suite;
import dev.tidings.benchmarks.suite.Targets;
import dev.tidings.benchmarks.suite.Wide;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.TestBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind {@code scripts/bench}. */
@Command(name = "scripts/bench", description = "Measures Tidings beside its peers.")
public final class Bench implements Callable<Integer> {
  private static final Effort FULL = new Effort(11, 1000, 20_000);
  private static final Effort QUICK = new Effort(5, 1000, 11_000);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--json", description = "Print a line of JSON for each row.")
  boolean json;

  @Option(
      names = "--quick",
      description = "Five rounds rather than eleven, after a shorter warm-up.")
  boolean quick;

  @Option(
      names = "--wide",
      description = "Each feature through each interface, rather than the targets.")
  boolean wide;

  @Option(
      names = "--scale",
      description = "Each job at ten times its size, rather than the targets.")
  boolean scale;

  @Option(names = "--broker", paramLabel = "NAME", description = "Only artemis, or only rabbitmq.")
  List<BrokerKind> brokers = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Only the rows in whose 'name / peer' this is found.")
  Pattern only = Pattern.compile("");

  @Option(names = "--rounds", paramLabel = "N", description = "Another number of rounds.")
  @Nullable
  Integer rounds;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "An option for each framework's JVM, such as a profiler.")
  List<String> jvmOptions = new ArrayList<>();

  private Bench() {}

  /** Exits with 0 once every row is measured, whether or not it meets its target. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    if ((rounds != null && rounds < 1) || (wide && scale)) {
      System.err.println(
          wide && scale
              ? "--wide and --scale are runs of their own"
              : "--rounds is a number above zero");
      return 2;
    }
    Suite suite = wide ? new Wide() : scale ? new Scale() : new Targets();
    int measured = 0;
    for (BrokerKind kind : brokers.isEmpty() ? List.of(BrokerKind.values()) : brokers) {
      List<List<Row>> chosen = choose(suite.on(kind));
      if (!chosen.isEmpty()) {
        try (TestBroker broker = kind.start()) {
          measured += measure(chosen, kind.name().toLowerCase(Locale.ROOT), broker.url());
        }
      }
    }
    if (brokers.isEmpty()) {
      measured += measure(choose(suite.withoutBroker()), "none", "");
    }
    if (measured == 0) {
      System.err.println("No row matches --only " + only);
      return 2;
    }
    return 0;
  }

  private List<List<Row>> choose(List<List<Row>> all) {
    return all.stream()
        .map(rows -> rows.stream()
            .filter(
                row -> only.matcher(row.name() + " / " + row.theirs().name()).find())
            .toList())
        .filter(rows -> !rows.isEmpty())
        .toList();
  }

  private int measure(List<List<Row>> all, String broker, String url) {
    Effort usual = quick ? QUICK : FULL;
    Effort effort = new Effort(
        requireNonNullElse(rounds, usual.rounds()), usual.roundMillis(), usual.warmUpMillis());
    try (Referee referee = new Referee(url, effort, jvmOptions)) {
      for (List<Row> rows : all) {
        referee
            .measure(rows)
            .forEach(
                result -> System.out.println(json ? result.toJson(broker) : result.toText(broker)));
      }
    }
    return all.size();
  }
}
