package dev.tidings.cli.deadletters;

import dev.tidings.DeadLetters;
import dev.tidings.Tidings;
import dev.tidings.cli.groups.GroupOnChannel;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Ticker;
import dev.tidings.cli.shell.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The arguments that choose among a group's dead letters. A dead letter must meet them all. */
final class Selection {
  @Mixin
  GroupOnChannel group = new GroupOnChannel();

  @Option(names = "--id", paramLabel = "ID", description = "Those with one of these message ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--cause",
      paramLabel = "CAUSE",
      description = "Those with this cause, as list shows it; an exception's simple name will do.")
  @Nullable
  String cause;

  @Option(names = "--contract", paramLabel = "NAME", description = "Those of this contract.")
  @Nullable
  String contract;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Those parked at or after this time: " + Times.FORMS + ".")
  @Nullable
  Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Those parked before this time.")
  @Nullable
  Instant to;

  private long selected;

  boolean isEverything() {
    return ids.isEmpty() && cause == null && contract == null && from == null && to == null;
  }

  /** Gives how many the latest operation has been through. */
  long done() {
    return selected;
  }

  /** Gives the chosen dead letters. An operation on them shows its progress once a second. */
  DeadLetters on(Tidings bus, Terminal terminal) {
    Times.checkRange(from, to);
    ContractsOption.checkName(contract);
    DeadLetters letters = group.on(bus).deadLetters();
    letters = ids.isEmpty() ? letters : letters.withId(ids.toArray(String[]::new));
    letters = cause == null ? letters : letters.withCause(cause);
    letters = contract == null ? letters : letters.withContract(contract);
    letters = from == null ? letters : letters.from(from);
    letters = to == null ? letters : letters.to(to);
    Ticker ticker = new Ticker();
    return letters.onProgress(progress -> {
      selected = progress.selected();
      if (ticker.isDue()) {
        terminal.note("So far: " + progress.read() + " read, " + selected + " selected.");
      }
    });
  }
}
