package dev.tidings.cli.groups;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.BrokerOptions;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.TopicPattern;
import java.util.List;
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

  @Option(
      names = "--print",
      description =
          "Create nothing, and print what an operator must: definitions for RabbitMQ to import, or a part of Artemis's broker.xml.")
  boolean print;

  @Mixin
  BrokerOptions broker = new BrokerOptions();

  @Mixin
  JsonOption json = new JsonOption();

  @Override
  public Exit run(Terminal terminal) {
    return print ? printDefinitions(terminal) : create(terminal);
  }

  private Exit create(Terminal terminal) {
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

  private Exit printDefinitions(Terminal terminal) {
    List<String> channels =
        target.patterns.stream().map(TopicPattern::channel).distinct().toList();
    if (channels.size() > 1) {
      throw Refusal.wrongCall(
          "--print writes one file for one channel, and these patterns are on " + channels);
    }
    try (Tidings bus = broker.connect()) {
      String definitions = bus.group(target.group, channels.get(0))
          .definitions(
              ordered, target.patterns.stream().map(String::valueOf).toArray(String[]::new));
      json.print(
          terminal,
          JsonOption.object()
              .put("group", target.group)
              .put("channel", channels.get(0))
              .put("definitions", definitions),
          definitions.lines().toArray(String[]::new));
    }
    return Exit.YES;
  }
}
