package dev.tidings.cli.registry;

import static java.util.Objects.requireNonNull;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.contracts.ContractId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tidings retire}. */
@Command(name = "retire", description = "Retire a deprecated version that no service depends on.")
public final class RetireCommand implements Action {
  @Parameters(paramLabel = "NAME:VERSION", description = "A deprecated version.")
  @Nullable
  ContractId id;

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    return registry.change(
        terminal, client -> client.retire(requireNonNull(id)), ContractsCommand::describe);
  }
}
