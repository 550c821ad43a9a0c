package dev.tidings.cli.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidings.DeadLetter;
import dev.tidings.Tidings;
import dev.tidings.cli.events.Masking;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.contracts.Contracts;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Show in full the dead letters with an id, or else the oldest of the selection.")
final class ShowCommand implements Action {
  /** Ends the search at the first find. */
  private static final class Enough extends RuntimeException {}

  @Mixin
  Selection selection = new Selection();

  @Parameters(index = "1..*", paramLabel = "ID", description = "The same as --id.")
  List<String> ids = new ArrayList<>();

  @Mixin
  Masking masking = new Masking();

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  private int shown;

  @Override
  public Exit run(Terminal terminal) {
    selection.ids.addAll(ids);
    Contracts contracts = broker.contractsAtHand();
    try (Tidings bus = broker.connect()) {
      selection.on(bus, terminal).forEach(letter -> show(letter, terminal, contracts));
    } catch (Enough found) {
      return Exit.YES;
    }
    if (shown == 0) {
      throw new Refusal(Exit.NO, selection.group + " has no such dead letter");
    }
    return Exit.YES;
  }

  private void show(DeadLetter letter, Terminal terminal, Contracts contracts) {
    if (shown++ > 0 && !json.on()) {
      terminal.print("");
    }
    byte[] masked = masking
        .mask(letter, new String(letter.payload(), UTF_8), contracts)
        .map(text -> text.getBytes(UTF_8))
        .orElse(null);
    json.print(terminal, Letters.fullJson(letter, masked), Letters.fullText(letter, masked));
    if (selection.ids.isEmpty()) {
      throw new Enough();
    }
  }
}
