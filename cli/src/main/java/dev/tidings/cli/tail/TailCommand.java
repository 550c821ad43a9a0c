package dev.tidings.cli.tail;

import static java.util.Objects.requireNonNull;

import dev.tidings.Delivery;
import dev.tidings.Health;
import dev.tidings.Subscription;
import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.cli.events.Events;
import dev.tidings.cli.events.Masking;
import dev.tidings.cli.events.WhereCheck;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Log;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.TopicPattern;
import dev.tidings.cli.shell.Words;
import dev.tidings.contracts.Contracts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidings tail}. */
@Command(name = "tail", description = "Watch messages, or consume those of a group.")
public final class TailCommand implements Action {
  private static final Duration FOREVER = Duration.ofDays(36_500);

  @Parameters(
      paramLabel = "PATTERN",
      description = "Dotted words: * is one word, and a last # any number.")
  @Nullable
  TopicPattern pattern;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description =
          "Consume as an instance of this group. A message is gone once printed, or rejected by --where.")
  @Nullable
  String group;

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "A content filter, such as \"total > 100\".")
  String where = "";

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Stop after N messages; exit 1 if time runs out first.")
  @Nullable
  Long count;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Stop after listening this long, such as 5s.")
  Duration timeout = FOREVER;

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description = "Stop once nothing has been printed for this long.")
  Duration idle = FOREVER;

  @Mixin
  Masking masking = new Masking();

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) throws InterruptedException {
    if (count != null && count < 1) {
      throw Refusal.wrongCall("--count is a number above zero, not " + count);
    }
    Contracts contracts = broker.contractsAtHand();
    WhereCheck.run(where, List.of(requireNonNull(pattern)), contracts);
    // Closing waits this long for a message that could not be printed, before it gives it back.
    broker.byDefault("close.timeout", "3s");
    Printer printer = new Printer(
        count == null ? Long.MAX_VALUE : count,
        group != null,
        (body, delivery) ->
            Events.print(terminal, json, delivery, shown(body, delivery, contracts)));
    Subscription subscription;
    Health health;
    try (printer;
        Tidings bus = broker.connect()) {
      Topic<String> topic = bus.topic(String.valueOf(pattern), String.class).where(where);
      subscription = group == null
          ? topic.listenWithDelivery(printer)
          : topic.subscribeWithDelivery(group, printer);
      Log.show("dev.tidings", Level.WARN);
      terminal.note("Listening to " + pattern + (group == null ? "" : " as group " + group) + ".");
      printer.run(subscription, timeout, idle);
      health = bus.health();
      Log.show("dev.tidings", Level.ERROR);
    }
    if (group != null) {
      account(terminal, subscription.counts());
    }
    return outcome(printer, health);
  }

  private String shown(String body, Delivery delivery, Contracts contracts) {
    Optional<String> masked = masking.mask(delivery, body, contracts);
    if (masked.isPresent() && group != null) {
      throw Refusal.wrongCall(
          "message " + delivery.id() + " has sensitive values, which would be lost if it were"
              + " printed masked and then consumed. It stays in the group; to consume it, add --reveal");
    }
    return masked.orElse(body);
  }

  private static void account(Terminal terminal, Subscription.Counts counts) {
    terminal.note("Consumed " + Words.count(counts.handled(), "message")
        + (counts.skipped() == 0 ? "" : "; " + counts.skipped() + " skipped")
        + (counts.retried() == 0 ? "" : "; " + counts.retried() + " left for a retry")
        + (counts.deadLettered() == 0
            ? ""
            : "; " + Words.count(counts.deadLettered(), "dead letter"))
        + ".");
  }

  private Exit outcome(Printer printer, Health health) {
    long printed = printer.printed();
    if (count != null && printed == count) {
      return Exit.YES;
    }
    for (Health.Part connection : health.connections()) {
      if (connection.state() == Health.State.DOWN) {
        throw new Refusal(Exit.UNREACHABLE, "the broker is out of reach: " + connection.detail());
      }
    }
    if (count != null) {
      throw new Refusal(
          Exit.NO, "time ran out after " + printed + " of " + Words.count(count, "message"));
    }
    return Exit.YES;
  }
}
