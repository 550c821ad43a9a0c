package dev.tidings.cli.deadletters;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.DeadLetters;
import dev.tidings.Tidings;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Count dead letters by contract and cause.")
final class ListCommand implements Action {
  @Mixin
  Selection selection = new Selection();

  @Option(
      names = "--ids",
      description = "List them one by one, oldest first, each line starting with the id.")
  boolean ids;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    try (Tidings bus = broker.connect()) {
      DeadLetters letters = selection.on(bus, terminal);
      if (ids) {
        letters.forEach(
            letter -> json.print(terminal, Letters.briefJson(letter), Letters.briefText(letter)));
      } else {
        json.say(terminal, Words.count(printTally(letters, terminal, json), "dead letter") + ".");
      }
    }
    return Exit.YES;
  }

  /** Prints a line for each contract and cause, and gives the sum. */
  static long printTally(DeadLetters letters, Terminal terminal, JsonOption json) {
    long sum = 0;
    for (DeadLetters.Tally tally : letters.tally()) {
      sum += tally.count();
      json.print(
          terminal,
          JsonOption.object()
              .put("contract", tally.contract())
              .put("cause", tally.cause())
              .put("count", tally.count()),
          String.format(
              Locale.ROOT,
              "%8d  %-30s  %s",
              tally.count(),
              requireNonNullElse(tally.contract(), "(no type)"),
              tally.cause()));
    }
    return sum;
  }
}
