package dev.tidings.cli.groups;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.internal.topic.TopicPattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "create",
    description = "Create a group, or add patterns to it. It collects messages from now on.")
final class CreateCommand implements Action {
  @Mixin
  GroupPatterns target = new GroupPatterns();

  @Option(
      names = "--ordered",
      description = "For subscribers that say ordered = true. It cannot be changed later.")
  boolean ordered;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    try (Tidings bus = broker.connect()) {
      for (TopicPattern pattern : target.patterns) {
        GroupQueue queue = bus.group(target.group, pattern.channel());
        if (ordered) {
          queue.createOrdered(pattern.toString());
        } else {
          queue.create(pattern.toString());
        }
        json.print(
            terminal,
            target.toJson(pattern).put("ordered", ordered),
            "Group " + target.group + " collects " + pattern + ".");
      }
    }
    return Exit.YES;
  }
}
