package dev.tidings.cli.groups;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "status", description = "Show a group's backlog, dead letters and instances.")
final class StatusCommand implements Action {
  @Mixin
  GroupOnChannel group = new GroupOnChannel();

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    try (Tidings bus = broker.connect()) {
      GroupQueue.Status status =
          group.on(bus).status().orElseThrow(() -> new Refusal(Exit.NO, group + " does not exist"));
      ObjectNode line = group
          .toJson()
          .put("backlog", status.backlog())
          .put("deadLetters", status.deadLetters())
          .put("consumers", status.consumers())
          .put("drained", status.drained());
      status.unseen().forEach(line.putArray("unseen")::add);
      json.print(
          terminal,
          line,
          group + ": " + Words.count(status.backlog(), "message") + " waiting, "
              + Words.count(status.deadLetters(), "dead letter") + ", "
              + Words.count(status.consumers(), "instance") + " attached."
              + (status.drained() ? " It is drained." : ""));
      status
          .unseen()
          .forEach(unseen -> terminal.note("warning: the figures may be too low: " + unseen));
    }
    return Exit.YES;
  }
}
