package dev.tidings.cli.publish;

import dev.tidings.PublishOptions;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.cli.input.Documents;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.contracts.ContractId;
import dev.tidings.contracts.Sensitive;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code tidings publish}. */
@Command(name = "publish", description = "Send JSON documents from a file or standard input.")
public final class PublishCommand implements Action {
  @Parameters(
      index = "0",
      paramLabel = "TOPIC",
      description = "Dotted words; {field} stands for a value of each document.")
  String topic = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "One document, JSON Lines or several documents. Default: standard input.")
  String file = Documents.STANDARD_INPUT;

  @Option(
      names = "--contract",
      paramLabel = "NAME:VERSION",
      description = "Validate each document, and send it as this contract.")
  @Nullable
  ContractId contract;

  @Option(
      names = "--header",
      paramLabel = "NAME=VALUE",
      description = "A header for every message.")
  Map<String, String> headers = new LinkedHashMap<>();

  @Option(names = "--text", description = "Send each line that is not blank as plain text.")
  boolean text;

  @Option(
      names = "--keep-going",
      description = "Pass over a document that breaks the contract, rather than stop.")
  boolean keepGoing;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) throws IOException {
    if (text && contract != null) {
      throw Refusal.wrongCall(
          "--text and --contract do not go together: a contract describes JSON");
    }
    // The bus stays open on Ctrl-C, for Sending to learn what became of the last messages.
    try (Documents input = Documents.open(file, terminal);
        Tidings bus = broker.builder().closeOnExit(false).connect()) {
      Ledger ledger = new Ledger(
          terminal,
          json,
          input,
          contract != null
              && Sensitive.in(ContractsOption.loadable(broker.contractsAtHand(), contract.name()))
                  .exists());
      if (text) {
        return send(bus.topic(topic, String.class), input, input::nextLine, ledger);
      }
      if (contract != null) {
        return send(bus.topic(topic, contract.toString()), input, input::nextJson, ledger);
      }
      if (isNameOfContract()) {
        terminal.note(
            "warning: without --contract " + topic
                + ":VERSION, nothing is validated, and the handlers of that contract skip these messages");
      }
      return send(bus.topic(topic, JsonNode.class), input, input::nextJson, ledger);
    }
  }

  private boolean isNameOfContract() {
    return broker.contracts().folder().isPresent()
        && broker.contracts().contracts().names().contains(topic);
  }

  private <T> Exit send(
      Topic<T> target, Documents input, Supplier<@Nullable T> next, Ledger ledger) {
    // Checks the topic and the contract before any input is waited for.
    target.publishAll(List.of());
    PublishOptions options = new PublishOptions(null, headers);
    try (Sending sending = new Sending(ledger, keepGoing)) {
      while (sending.goesOn()) {
        T payload;
        try {
          payload = next.get();
        } catch (Refusal unreadable) {
          sending.send(input.line(), () -> CompletableFuture.failedFuture(unreadable));
          break;
        }
        if (payload == null) {
          return sending.finish(true);
        }
        sending.send(input.line(), () -> target.publishAsync(payload, options));
      }
      return sending.finish(false);
    }
  }
}
