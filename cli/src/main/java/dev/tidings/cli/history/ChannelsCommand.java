package dev.tidings.cli.history;

import dev.tidings.History;
import dev.tidings.Tidings;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.tooling.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings channels}. */
@Command(name = "channels", description = "Show or change how long channels keep their history.")
public final class ChannelsCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "NAME",
      description = "A channel: the first word of its topics.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--history",
      paramLabel = "DURATION|off",
      description = "Keep messages this long, such as 7d; or keep none.")
  @Nullable
  String period;

  @Option(
      names = "--discard",
      description = "Go ahead though that deletes messages which are kept now.")
  boolean discard;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    if (period == null && discard) {
      throw Refusal.wrongCall("--discard goes with --history");
    }
    Optional<Duration> wanted = Optional.ofNullable(period)
        .filter(text -> !text.strip().equalsIgnoreCase("off"))
        .map(Syntax::parseRetention);
    try (Tidings bus = broker.connect()) {
      Map<String, History> histories = new LinkedHashMap<>();
      names.forEach(name -> histories.put(name, bus.history(name)));
      if (period != null && !discard) {
        histories.forEach((name, history) ->
            history.retention().ifPresent(kept -> refuseLoss(name, kept, wanted)));
      }
      histories.forEach((name, history) -> {
        if (period != null) {
          wanted.ifPresentOrElse(history::keep, history::delete);
        }
        print(terminal, name, history.retention());
      });
    }
    return Exit.YES;
  }

  /** A shorter period is guarded too, since 6m is easily typed for six months. */
  private static void refuseLoss(String name, History.Retention kept, Optional<Duration> wanted) {
    boolean loses = wanted
        .map(next -> next.compareTo(kept.period()) < 0
            && kept.completeFrom().isBefore(Instant.now().minus(next)))
        .orElse(true);
    if (loses) {
      throw new Refusal(
          Exit.NO,
          "channel " + name + " has history since " + kept.completeFrom() + ", and this deletes "
              + wanted
                  .map(next -> "what is older than " + Syntax.formatDuration(next))
                  .orElse("all of it")
              + "; if that is meant, add --discard");
    }
  }

  private void print(Terminal terminal, String name, Optional<History.Retention> retention) {
    String kept = retention.map(each -> Syntax.formatDuration(each.period())).orElse(null);
    String since = retention.map(each -> each.completeFrom().toString()).orElse(null);
    json.print(
        terminal,
        JsonOption.object().put("channel", name).put("history", kept).put("completeFrom", since),
        "Channel " + name + " keeps "
            + (kept == null ? "no history." : kept + " of history, complete from " + since + "."));
  }
}
