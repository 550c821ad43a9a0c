package dev.tidings.cli.registry;

import dev.tidings.cli.input.Input;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.registry.AuditEntry;
import dev.tidings.registry.RegistryClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Load an export into a registry that has no contracts.")
final class ImportCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "The export, or - for standard input.")
  String file = "";

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) throws IOException {
    RegistryClient client = registry.client();
    // The client needs a length, which a pipe does not have.
    Path copy = Files.createTempFile("tidings-import", ".jsonl");
    try {
      try (InputStream in = Input.open(file, terminal);
          OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      AuditEntry entry = client.importFrom(copy);
      registry.print(terminal, entry, "Imported " + entry.details() + ".");
      return Exit.YES;
    } finally {
      Files.delete(copy);
    }
  }
}
