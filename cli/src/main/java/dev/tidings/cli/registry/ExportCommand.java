package dev.tidings.cli.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write everything that the registry holds, as JSON Lines.")
final class ExportCommand implements Action {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A file that does not exist yet. Default: standard output.")
  String file = "-";

  @Mixin
  RegistryOptions registry = new RegistryOptions();

  @Override
  public Exit run(Terminal terminal) throws IOException {
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    registry.client().export(export);
    if (file.equals("-")) {
      export.toString(UTF_8).lines().forEach(terminal::print);
      return Exit.YES;
    }
    try {
      Files.write(Path.of(file), export.toByteArray(), StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw Refusal.wrongCall(file + " exists, and an export never replaces a file");
    } catch (IOException e) {
      throw new Refusal(
          Exit.NO,
          "cannot write " + file + ": "
              + (e instanceof NoSuchFileException ? "no such folder" : e));
    }
    registry.print(terminal, Map.of("file", file), "Exported to " + file + ".");
    return Exit.YES;
  }
}
