package dev.tidings.cli.history;

import dev.tidings.Replay;
import dev.tidings.Tidings;
import dev.tidings.TidingsException;
import dev.tidings.cli.events.Events;
import dev.tidings.cli.events.Masking;
import dev.tidings.cli.events.WhereCheck;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.ContractsOption;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Log;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Ticker;
import dev.tidings.cli.shell.Times;
import dev.tidings.cli.shell.TopicPattern;
import dev.tidings.cli.shell.Words;
import dev.tidings.contracts.Contracts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings replay}. */
@Command(name = "replay", description = "Print a channel's history, or send it to one group.")
public final class ReplayCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATTERN",
      description = "Dotted words: * is one word, and a last # any number.")
  List<TopicPattern> patterns = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "From this time: " + Times.FORMS + ".")
  @Nullable
  Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Until just before this time.")
  @Nullable
  Instant to;

  @Option(
      names = "--contract",
      paramLabel = "NAME",
      description = "Only this contract. May be repeated.")
  List<String> contracts = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "A content filter, such as \"total > 100\".")
  String where = "";

  @Option(
      names = "--into",
      paramLabel = "GROUP",
      description =
          "Send the messages to this existing group and no other, instead of printing them.")
  @Nullable
  String into;

  @Option(
      names = "--ordered",
      description =
          "Go ahead though the group is ordered, and will get old messages after newer ones.")
  boolean ordered;

  @Option(
      names = "--again",
      description = "Have the group's inbox let through messages that it has handled before.")
  boolean again;

  @Mixin
  Masking masking = new Masking();

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  private @Nullable Ticker ticker;

  @Override
  public Exit run(Terminal terminal) {
    if (into == null && (ordered || again)) {
      throw Refusal.wrongCall((ordered ? "--ordered" : "--again") + " goes with --into GROUP");
    }
    Times.checkRange(from, to);
    contracts.forEach(ContractsOption::checkName);
    Contracts atHand = broker.contractsAtHand();
    WhereCheck.run(where, patterns, atHand);
    Replay.Progress end;
    try (Tidings bus = broker.connect()) {
      Replay replay = select(bus).onProgress(progress -> show(terminal, progress));
      end = into == null
          ? print(replay, terminal, atHand)
          : ordered ? replay.intoOrdered(into) : replay.into(into);
    }
    String account = "Replayed " + Words.count(end.replayed(), "message")
        + (into == null ? "" : " into group " + into) + ", of " + end.read() + " read"
        + (end.unreadable() == 0 ? "." : "; " + end.unreadable() + " unreadable and left out.");
    if (into == null) {
      terminal.note(account);
    } else {
      json.print(
          terminal,
          JsonOption.object()
              .put("group", into)
              .put("read", end.read())
              .put("replayed", end.replayed())
              .put("incompleteBefore", Objects.toString(end.incompleteBefore(), null)),
          account);
    }
    return Exit.of(end.unreadable() == 0);
  }

  private Replay select(Tidings bus) {
    Replay replay = bus.replay(patterns.stream().map(String::valueOf).toArray(String[]::new))
        .contracts(contracts.toArray(String[]::new))
        .where(where);
    replay = from == null ? replay : replay.from(from);
    replay = to == null ? replay : replay.to(to);
    return again ? replay.again() : replay;
  }

  private Replay.Progress print(Replay replay, Terminal terminal, Contracts atHand) {
    try {
      return replay.forEach(
          String.class,
          (body, delivery) -> Events.print(
              terminal, json, delivery, masking.mask(delivery, body, atHand).orElse(body)));
    } catch (TidingsException e) {
      throw e.getCause() instanceof Refusal outputFailed ? outputFailed : e;
    }
  }

  private void show(Terminal terminal, Replay.Progress progress) {
    if (ticker == null) {
      ticker = new Ticker();
      if (progress.incompleteBefore() != null) {
        terminal.note("warning: the range starts at " + from
            + ", but the history is only complete from " + progress.incompleteBefore());
      }
      // Not sooner, or the library would say the same.
      Log.show("dev.tidings", Level.WARN);
    } else if (ticker.isDue()) {
      terminal.note("So far: " + progress.read() + " read, " + progress.replayed() + " replayed"
          + (progress.reached() == null ? "." : ", up to " + progress.reached() + "."));
    }
  }
}
