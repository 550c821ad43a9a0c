package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import dev.tidings.manifest.Manifest;
import dev.tidings.registry.Deployment;
import dev.tidings.registry.Problem;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings services}. */
@Command(
    name = "services",
    description = "List, record and remove the services that the registry knows.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ServicesCommand.Listing.class,
      ServicesCommand.Reporting.class,
      ServicesCommand.Removal.class
    })
public final class ServicesCommand {
  private static String name(Deployment deployment) {
    return deployment.service() + " (" + deployment.environment() + ")";
  }

  @Command(name = "list", description = "Show each deployed build of each service.")
  static final class Listing implements Action {
    @Mixin
    EnvironmentOption environment = new EnvironmentOption();

    @Mixin
    RegistryOptions registry = new RegistryOptions();

    @Override
    public Exit run(Terminal terminal) {
      List<Deployment> deployments = registry.client().services(environment.get());
      deployments.forEach(each -> registry.print(
          terminal,
          each,
          name(each) + ": "
              + (each.instances() == 0
                  ? "last seen " + each.lastSeen().truncatedTo(ChronoUnit.SECONDS)
                  : Words.count(each.instances(), "instance"))));
      if (deployments.isEmpty()) {
        terminal.note("No service has reported.");
      }
      return Exit.YES;
    }
  }

  @Command(
      name = "report",
      description = "Record the deployment of a service that does not report itself.")
  static final class Reporting implements Action {
    @Mixin
    ManifestFile manifest = new ManifestFile();

    @Option(
        names = "--environment",
        required = true,
        paramLabel = "NAME",
        description = "Where it is deployed.")
    String environment = "";

    @Mixin
    RegistryOptions registry = new RegistryOptions();

    @Override
    public Exit run(Terminal terminal) throws IOException {
      Manifest deployed = manifest.read(terminal);
      List<Problem> problems = registry.client().report(deployed, environment);
      problems.forEach(problem -> terminal.note(problem.asWarning().toString()));
      registry.print(
          terminal,
          new TreeMap<>(Map.of(
              "service", deployed.service(), "environment", environment, "problems", problems)),
          "Recorded " + deployed.service() + " (" + environment + ").");
      return Exit.YES;
    }
  }

  @Command(
      name = "remove",
      description = "Forget a service that is gone for good. One that still runs comes back.")
  static final class Removal implements Action {
    @Parameters(paramLabel = "SERVICE", description = "Its name.")
    String service = "";

    @Mixin
    EnvironmentOption environment = new EnvironmentOption();

    @Mixin
    RegistryOptions registry = new RegistryOptions();

    @Override
    public Exit run(Terminal terminal) {
      for (Deployment removed : registry.client().removeService(service, environment.get())) {
        registry.print(terminal, removed, "Removed " + name(removed) + ".");
        if (removed.instances() > 0) {
          terminal.note(
              "warning: " + name(removed) + " still runs, and its next heartbeat brings it back");
        }
      }
      return Exit.YES;
    }
  }
}
