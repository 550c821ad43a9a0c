package dev.tidings.benchmarks;

import dev.tidings.benchmarks.harness.Result;
import dev.tidings.benchmarks.harness.Row;
import dev.tidings.benchmarks.outbox.Relaying;
import dev.tidings.benchmarks.throughput.Throughput;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    showDefaultValues = true,
    description = "Measures Tidings beside its peers.")
public final class Bench implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--json", description = "Print a line of JSON for each row.")
  boolean json;

  @Option(names = "--broker", paramLabel = "NAME", description = "Only artemis, or only rabbitmq.")
  List<BrokerKind> brokers = new ArrayList<>(List.of(BrokerKind.values()));

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "The rounds that count, after the warm-up.")
  int rounds = 7;

  @Option(names = "--messages", paramLabel = "N", description = "The messages in a round.")
  int messages = 50_000;

  private Bench() {}

  /** Exits with 0 once every row is measured, whether or not it meets its target. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  private static List<Row> rows(BrokerKind broker) {
    return List.of(Throughput.besideRawClient(broker), Relaying.besideRowAtATime());
  }

  @Override
  public Integer call() throws Exception {
    if (rounds < 1 || messages < 1) {
      System.err.println("--rounds and --messages are numbers above zero");
      return 2;
    }
    for (BrokerKind kind : brokers) {
      try (TestBroker broker = kind.start(Options.defaults().withHeapMegabytes(1024))) {
        for (Row row : rows(kind)) {
          Result result = row.measure(broker, rounds, messages);
          System.out.println(json ? result.toJson() : result.toString());
        }
      }
    }
    return 0;
  }
}
