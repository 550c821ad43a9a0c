package dev.tidings.cli.contracts;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.ContractSettings;
import dev.tidings.contracts.Contracts;
import dev.tidings.contracts.Mode;
import dev.tidings.contracts.compatibility.Comparison;
import dev.tidings.contracts.compatibility.Compatibility;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings check}. */
@Command(
    name = "check",
    description = "Check that the versions of contracts are compatible.",
    customSynopsis = {"tidings check [OPTIONS] [DIR]", "       tidings check [OPTIONS] OLD NEW"})
public final class CheckCommand implements Action {
  @Parameters(
      arity = "0..2",
      paramLabel = "DIR | OLD NEW",
      hideParamSyntax = true,
      description = "A folder of contracts, or two schemas, each a file or NAME:VERSION.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "For two schemas: full, backward, forward or none. Default: the contract's own.")
  @Nullable
  Mode mode;

  @Mixin
  ContractsOption contracts = new ContractsOption();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    return arguments.size() == 2 ? checkPair(terminal) : checkFolder(terminal);
  }

  private Exit checkPair(Terminal terminal) {
    ContractSchema old = Schemas.load(arguments.get(0), contracts);
    ContractSchema next = Schemas.load(arguments.get(1), contracts);
    ContractSettings own = Schemas.settings(arguments.get(1), next, contracts);
    Comparison comparison = Compatibility.compare(
        old,
        next,
        mode == null
            ? own
            : new ContractSettings(mode, own.versionField(), own.acceptedRenames(), own.aliases()));
    comparison.warnings().forEach(warning -> terminal.note(warning.toString()));
    print(terminal, comparison);
    return Exit.of(comparison.passes());
  }

  private Exit checkFolder(Terminal terminal) {
    Contracts all = folder();
    List<ContractSchema> versions = all.names().stream()
        .flatMap(name ->
            all.versions(name).stream().map(version -> all.get(new ContractId(name, version))))
        .toList();
    versions.stream()
        .flatMap(version -> Compatibility.warnings(version).stream())
        .distinct()
        .forEach(warning -> terminal.note(warning.toString()));
    List<Comparison> pairs = Compatibility.check(all);
    pairs.forEach(pair -> print(terminal, pair));
    long failed = pairs.stream().filter(pair -> !pair.passes()).count();
    json.say(
        terminal,
        Words.count(all.names().size(), "contract") + ", " + Words.count(versions.size(), "version")
            + ", " + Words.count(pairs.size(), "pair") + " compared, " + failed + " failed.");
    return Exit.of(failed == 0);
  }

  private Contracts folder() {
    if (mode != null) {
      throw Refusal.wrongCall("--mode is for two schemas; in a folder, each contract's is in its "
          + ContractSettings.FILE);
    }
    if (!arguments.isEmpty() && Files.isRegularFile(Path.of(arguments.get(0)))) {
      throw Refusal.wrongCall(
          arguments.get(0) + " is one file; give two, OLD and NEW, or a folder");
    }
    if (arguments.isEmpty()) {
      return ContractsOption.whole(contracts.contracts());
    }
    Path given = Path.of(arguments.get(0));
    Contracts found = Contracts.inFolder(given);
    Path parent = given.toAbsolutePath().normalize().getParent();
    if (found.names().isEmpty() && Files.isDirectory(given.resolve("contracts"))) {
      throw Refusal.wrongCall(
          given + " holds no contract; did you mean " + given.resolve("contracts") + "?");
    }
    if (found.names().isEmpty() && parent != null && parent.endsWith("contracts")) {
      throw Refusal.wrongCall(given + " is one contract's folder; check all of them, in " + parent);
    }
    return ContractsOption.whole(found);
  }

  private void print(Terminal terminal, Comparison comparison) {
    json.print(terminal, comparison.toJson(), comparison.describe().lines().toArray(String[]::new));
  }
}
