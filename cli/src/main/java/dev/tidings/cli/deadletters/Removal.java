package dev.tidings.cli.deadletters;

import dev.tidings.DeadLetters;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What redriving and discarding have in common. */
abstract class Removal implements Action {
  @Mixin
  Selection selection = new Selection();

  @Option(
      names = "--all",
      description = "Take every dead letter. Needed when nothing else selects.")
  boolean all;

  @Option(names = "--dry-run", description = "Count what would be taken, and change nothing.")
  boolean dryRun;

  @Option(names = "--rate", paramLabel = "N", description = "Take no more than N a second.")
  double rate = Double.POSITIVE_INFINITY;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  /** Gives the word for what happens to them, such as {@code discarded}. */
  abstract String participle();

  abstract long remove(DeadLetters letters);

  @Override
  public final Exit run(Terminal terminal) {
    if (selection.isEverything() && !all && !dryRun) {
      throw Refusal.wrongCall(
          "select with --id, --cause, --contract, --from or --to, or ask for every one with --all");
    }
    long count;
    try (Tidings bus = broker.connect()) {
      DeadLetters letters = selection.on(bus, terminal).atRate(rate);
      if (!dryRun) {
        count = removeOrAccount(letters, terminal);
      } else {
        count = json.on() ? letters.count() : ListCommand.printTally(letters, terminal, json);
      }
    }
    json.print(
        terminal,
        selection
            .group
            .toJson()
            .put("action", participle())
            .put("count", count)
            .put("dryRun", dryRun),
        Words.count(count, "dead letter") + (dryRun ? " would be " : " ") + participle() + ".");
    return Exit.of(count > 0 || selection.ids.isEmpty());
  }

  private long removeOrAccount(DeadLetters letters, Terminal terminal) {
    try {
      return remove(letters);
    } catch (TidingsException e) {
      if (selection.done() > 0) {
        terminal.note("At least " + Words.count(selection.done(), "dead letter") + " "
            + participle() + " before this failure.");
      }
      throw e;
    }
  }
}
