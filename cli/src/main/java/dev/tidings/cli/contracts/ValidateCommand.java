package dev.tidings.cli.contracts;

import dev.tidings.cli.input.Documents;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Failures;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import dev.tidings.contracts.ContractSchema;
import dev.tidings.contracts.Violation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code tidings validate}. */
@Command(name = "validate", description = "Check documents against a schema, as a reader would.")
public final class ValidateCommand implements Action {
  @Parameters(index = "0", paramLabel = "SCHEMA", description = "A schema file, or NAME:VERSION.")
  String schema = "";

  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description = "One document, JSON Lines or several documents. Default: standard input.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--writer",
      description = "Check as publishing would, which also refuses undeclared properties.")
  boolean writer;

  @Mixin
  ContractsOption contracts = new ContractsOption();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) throws IOException {
    ContractSchema loaded = Schemas.load(schema, contracts);
    Exit exit = Exit.YES;
    for (String file : files.isEmpty() ? List.of(Documents.STANDARD_INPUT) : files) {
      try (Documents input = Documents.open(file, terminal)) {
        exit = exit.and(validate(loaded, file, input, terminal));
      } catch (Refusal refusal) {
        if (Failures.exit(refusal) != Exit.WRONG_CALL) {
          throw refusal;
        }
        // One unreadable file does not keep the others from being checked.
        exit = Failures.report(refusal, terminal, false);
        json.print(
            terminal,
            JsonOption.object()
                .put("file", file)
                .put("valid", false)
                .put("error", refusal.getMessage()));
      }
    }
    return exit;
  }

  private Exit validate(ContractSchema loaded, String file, Documents input, Terminal terminal) {
    boolean sensitive = loaded.sensitive().exists();
    long all = 0;
    long invalid = 0;
    for (JsonNode document = input.nextJson(); document != null; document = input.nextJson()) {
      List<Violation> violations =
          writer ? loaded.validateAsWriter(document) : loaded.validateAsReader(document);
      all++;
      invalid += violations.isEmpty() ? 0 : 1;
      json.print(
          terminal,
          JsonOption.object()
              .put("file", file)
              .put("line", input.line())
              .put("valid", violations.isEmpty())
              .set("violations", JsonOption.of(violations, sensitive)),
          violations.stream()
              .map(violation -> input.place(input.line()) + ": " + violation)
              .toArray(String[]::new));
    }
    if (all == 0) {
      throw Refusal.wrongCall(input.name() + ": empty, where a JSON document was expected");
    }
    if (!json.on()) {
      terminal.print(input.name() + ": " + Words.count(all, "document") + ", "
          + (invalid == 0 ? "valid" : invalid + " invalid"));
    }
    return Exit.of(invalid == 0);
  }
}
