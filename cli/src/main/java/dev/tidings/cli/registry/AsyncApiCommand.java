package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.RegistryJson;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code tidings asyncapi}. */
@Command(
    name = "asyncapi",
    description = "Print an AsyncAPI 3 document of the system, or of one service.")
public final class AsyncApiCommand implements Action {
  @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "Default: the whole system.")
  @Nullable
  String service;

  @Mixin
  EnvironmentOption environment = new EnvironmentOption();

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    JsonNode document = registry.client().asyncApi(service, environment.get());
    registry.print(
        terminal,
        document,
        RegistryJson.mapper().writerWithDefaultPrettyPrinter().writeValueAsString(document));
    return Exit.YES;
  }
}
