package dev.tidings.cli.shell;

import dev.tidings.contracts.ContractException;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

  /** Gives back a folder's contracts, and refuses if one of its files is wrong or it has none. */
  public static Contracts whole(Contracts folder) {
    List<String> problems = folder.problems();
    if (!problems.isEmpty()) {
      throw new ContractException(problems);
    }
    if (folder.names().stream().allMatch(name -> folder.versions(name).isEmpty())) {
      throw Refusal.wrongCall(
          "the folder has no contracts, which are files such as order.placed/1.0.json");
    }
    return folder;
  }

  /** Returns each version of a contract that can be loaded. */
  public static List<ContractSchema> loadable(Contracts contracts, String name) {
    List<ContractSchema> schemas = new ArrayList<>();
    for (Version version : contracts.versions(name)) {
      try {
        schemas.add(contracts.get(new ContractId(name, version)));
      } catch (ContractException e) {
        // It counts as not at hand.
      }
    }
    return schemas;
  }

  /** Refuses a version in a {@code --contract} that selects messages, where it would match none. */
  public static void checkName(@Nullable String contract) {
    if (contract != null && contract.matches(".*:[\\d.]+")) {
      throw Refusal.wrongCall("--contract takes a name without a version");
    }
  }
}
