package dev.tidings.cli.shell;

import dev.tidings.contracts.Contracts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --contracts} option. */
public final class ContractsOption {
  private static final Path USUAL = Path.of("contracts");

  @Option(
      names = "--contracts",
      paramLabel = "DIR",
      description = "The folder of contracts. Default: ./contracts, if it exists.")
  @Nullable
  Path given;

  /** Gives the folder that the option or the settings name, or else the usual one if it exists. */
  public Optional<Path> folder() {
    return Optional.ofNullable(given)
        .or(() -> Ambient.setting("contracts.dir").map(Path::of))
        .or(() -> Optional.of(USUAL).filter(Files::isDirectory));
  }

  /** Gives the contracts in that folder, and refuses if there is none. */
  public Contracts contracts() {
    return Contracts.inFolder(folder()
        .orElseThrow(
            () -> Refusal.wrongCall("there is no folder ./contracts; name one with --contracts")));
  }
}
