package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.DeployCheck;
import java.io.IOException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tidings can-deploy}. */
@Command(
    name = "can-deploy",
    description =
        "Check a build against the services that are deployed. Exit 1 if one would break.")
public final class CanDeployCommand implements Action {
  @Mixin
  ManifestFile manifest = new ManifestFile();

  @Mixin
  EnvironmentOption environment = new EnvironmentOption();

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) throws IOException {
    DeployCheck check = registry.client().canDeploy(manifest.read(terminal), environment.get());
    registry.print(
        terminal,
        check,
        check.problems().stream().map(problem -> problem + "\n").collect(Collectors.joining())
            + check.service() + (check.deployable() ? " can" : " cannot") + " be deployed"
            + (environment.get() == null ? "." : " to " + environment.get() + "."));
    return Exit.of(check.deployable());
  }
}
