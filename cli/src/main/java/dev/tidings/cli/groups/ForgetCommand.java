package dev.tidings.cli.groups;

import dev.tidings.Tidings;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.TopicPattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "forget", description = "Stop collecting a pattern's topics for a group.")
final class ForgetCommand implements Action {
  @Mixin
  GroupPatterns target = new GroupPatterns();

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    try (Tidings bus = broker.connect()) {
      for (TopicPattern pattern : target.patterns) {
        bus.group(target.group, pattern.channel()).forget(pattern.toString());
        json.print(
            terminal,
            target.toJson(pattern).put("forgotten", true),
            "Group " + target.group + " does not have the pattern " + pattern + " from now on.");
      }
    }
    return Exit.YES;
  }
}
