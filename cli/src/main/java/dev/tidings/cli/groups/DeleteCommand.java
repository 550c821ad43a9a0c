package dev.tidings.cli.groups;

import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Failures;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "delete",
    description = "Remove a group that is drained and has no instance attached.")
final class DeleteCommand implements Action {
  @Mixin
  GroupOnChannel group = new GroupOnChannel();

  @Option(
      names = "--discard",
      description = "Remove it even so, and lose its backlog and dead letters.")
  boolean discard;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    try (Tidings bus = broker.connect()) {
      try {
        group.on(bus).delete(discard);
      } catch (TidingsException e) {
        throw new Refusal(
            Failures.exit(e),
            String.valueOf(e.getMessage()).replace("with discard", "with --discard"));
      }
      json.print(terminal, group.toJson().put("deleted", true), group + " is deleted.");
    }
    return Exit.YES;
  }
}
