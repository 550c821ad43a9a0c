package dev.tidings.cli.contracts;

import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Finds the schema that an argument names: a file, or {@code NAME:VERSION} among the contracts. */
final class Schemas {
  private static final Pattern ID = Pattern.compile("[\\w.-]+:[vV]?[\\d.]+");

  private Schemas() {}

  static ContractSchema load(String argument, ContractsOption folder) {
    return ID.matcher(argument).matches()
        ? folder.contracts().get(ContractId.parse(argument))
        : Contracts.load(Path.of(argument));
  }

  /** Gives the settings of a schema that an argument named. A loose file has the defaults. */
  static ContractSettings settings(String argument, ContractSchema schema, ContractsOption folder) {
    String name = schema.id().name();
    if (ID.matcher(argument).matches()) {
      return folder.contracts().settings(name);
    }
    Path own = Path.of(argument).toAbsolutePath().normalize().getParent();
    return own != null && own.endsWith(name)
        ? Contracts.inFolder(own.resolve("..").normalize()).settings(name)
        : ContractSettings.DEFAULT;
  }
}
