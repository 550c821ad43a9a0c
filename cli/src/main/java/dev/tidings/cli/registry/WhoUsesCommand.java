package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.RegistryClient;
import dev.tidings.registry.Usage;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tidings who-uses}. */
@Command(
    name = "who-uses",
    description = "Show the services that use a contract. Exit 1 if none does.")
public final class WhoUsesCommand implements Action {
  @Parameters(paramLabel = "NAME[:VERSION]", description = "A contract, or one of its versions.")
  String contract = "";

  @Mixin
  EnvironmentOption environment = new EnvironmentOption();

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    RegistryClient client = registry.client();
    List<Usage> uses = client.whoUses(contract, environment.get());
    uses.forEach(use -> registry.print(terminal, use, use.describe()));
    if (uses.isEmpty()) {
      environment.checkKnownTo(client);
      terminal.note("No service uses " + contract + ".");
    }
    return Exit.of(!uses.isEmpty());
  }
}
