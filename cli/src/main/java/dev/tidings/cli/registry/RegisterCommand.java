package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import dev.tidings.contracts.Contracts;
import dev.tidings.registry.Registered;
import dev.tidings.registry.Registration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings register}. */
@Command(name = "register", description = "Register the new versions in a folder: all, or none.")
public final class RegisterCommand implements Action {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The folder of contracts. Default: that of --contracts.")
  @Nullable
  Path folder;

  @Option(
      names = "--override",
      paramLabel = "REASON",
      description = "Go ahead though a version is incompatible. The audit log keeps the reason.")
  @Nullable
  String override;

  @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
  boolean dryRun;

  @Mixin
  ContractsOption contracts = new ContractsOption();

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    Registration registration = Registration.of(ContractsOption.whole(
            folder == null ? contracts.contracts() : Contracts.inFolder(folder)))
        .overriding(override);
    return registry.change(
        terminal,
        client -> {
          Registered outcome = client.register(dryRun ? registration.asDryRun() : registration);
          outcome.warnings().forEach(warning -> terminal.note(warning.toString()));
          return outcome;
        },
        this::describe);
  }

  private String describe(Registered outcome) {
    List<String> lines = new ArrayList<>();
    outcome
        .added()
        .forEach(id -> lines.add((dryRun ? "Would register " : "Registered ") + id + "."));
    outcome
        .reconfigured()
        .forEach(name ->
            lines.add((dryRun ? "Would change" : "Changed") + " the settings of " + name + "."));
    lines.add(Words.count(outcome.added().size(), "new version") + ", "
        + outcome.unchanged().size() + " registered before.");
    return String.join("\n", lines);
  }
}
