package dev.tidings.cli.registry;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.AuditEntry;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "audit", description = "Show who changed what, newest first.")
final class AuditCommand implements Action {
  @Parameters(
      arity = "0..1",
      paramLabel = "SUBJECT",
      description = "A contract, NAME:VERSION or service. Default: all.")
  @Nullable
  String subject;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "How many entries, up to 1000. Default: ${DEFAULT-VALUE}.")
  int count = 50;

  @Option(names = "--before", paramLabel = "ID", description = "Only entries older than this one.")
  @Nullable
  Long before;

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) {
    for (AuditEntry entry : registry.client().audit(subject, before, count)) {
      registry.print(
          terminal,
          entry,
          "%d  %s  %s  %s  %s  %s"
              .formatted(
                  entry.id(),
                  entry.at().truncatedTo(ChronoUnit.SECONDS),
                  entry.actor(),
                  entry.action(),
                  entry.subject(),
                  entry.details().replace("\n", "\n    "))
              .strip());
    }
    return Exit.YES;
  }
}
