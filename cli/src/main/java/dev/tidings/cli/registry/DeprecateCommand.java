package dev.tidings.cli.registry;

import static java.util.Objects.requireNonNull;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.contracts.ContractId;
import dev.tidings.registry.Deprecation;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings deprecate}. */
@Command(name = "deprecate", description = "Ask a version's users to move on. It keeps working.")
public final class DeprecateCommand implements Action {
  @Parameters(paramLabel = "NAME:VERSION", description = "A registered version.")
  @Nullable
  ContractId id;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "What its users are told. Required.")
  @Nullable
  String reason;

  @Option(
      names = "--successor",
      paramLabel = "VERSION",
      description = "What to use instead: a VERSION of this contract, or NAME:VERSION.")
  @Nullable
  String successor;

  @Option(
      names = "--sunset",
      paramLabel = "DATE",
      description = "The day by which they should have moved on, such as 2030-12-31.")
  @Nullable
  LocalDate sunset;

  @Option(names = "--undo", description = "Make a deprecated or retired version active again.")
  boolean undo;

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    ContractId version = requireNonNull(id);
    if (undo) {
      if (reason != null || successor != null || sunset != null) {
        throw Refusal.wrongCall("--undo takes no --reason, --successor or --sunset");
      }
      return registry.change(
          terminal, client -> client.undeprecate(version), ContractsCommand::describe);
    }
    if (reason == null) {
      throw Refusal.wrongCall("say why with --reason, which the version's users will see");
    }
    Deprecation deprecation = new Deprecation(
        reason,
        successor == null
            ? null
            : ContractId.parse(
                successor.contains(":") ? successor : version.name() + ":" + successor),
        sunset);
    return registry.change(
        terminal, client -> client.deprecate(version, deprecation), ContractsCommand::describe);
  }
}
