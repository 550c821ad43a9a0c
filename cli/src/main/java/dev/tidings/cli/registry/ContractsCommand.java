package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.ContractInfo;
import dev.tidings.registry.ContractVersion;
import dev.tidings.registry.State;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tidings contracts}. */
@Command(name = "contracts", description = "List the registered contracts, or the versions of one.")
public final class ContractsCommand implements Action {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "A contract, to show each of its versions in full.")
  @Nullable
  String name;

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    if (name != null) {
      registry
          .client()
          .contract(name)
          .versions()
          .forEach(version -> registry.print(terminal, version, describe(version)));
      return Exit.YES;
    }
    List<ContractInfo> contracts = registry.client().contracts();
    contracts.forEach(contract -> registry.print(
        terminal,
        contract,
        contract.name() + "  "
            + contract.versions().stream()
                .map(each -> each.id().version()
                    + (each.state() == State.ACTIVE ? "" : " (" + each.state() + ")"))
                .collect(Collectors.joining(", "))));
    if (contracts.isEmpty()) {
      terminal.note("No contract is registered.");
    }
    return Exit.YES;
  }

  static String describe(ContractVersion version) {
    return version.id() + " is " + version.state()
        + (version.deprecation() == null ? "" : ": " + version.deprecation().describe())
        + (version.override() == null
            ? ""
            : " (registered by override: " + version.override() + ")");
  }
}
