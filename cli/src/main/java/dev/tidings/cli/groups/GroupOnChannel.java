package dev.tidings.cli.groups;

import dev.tidings.GroupQueue;
import dev.tidings.Tidings;
import dev.tidings.cli.shell.JsonOption;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** The arguments that name one group's queue. */
public final class GroupOnChannel {
  @Parameters(index = "0", paramLabel = "GROUP", description = "The group.")
  String group = "";

  @Option(
      names = "--channel",
      required = true,
      paramLabel = "CHANNEL",
      description = "The first word of its topics.")
  String channel = "";

  /** Gives the queue. */
  public GroupQueue on(Tidings bus) {
    return bus.group(group, channel);
  }

  /** Starts a line of JSON about it. */
  public ObjectNode toJson() {
    return JsonOption.object().put("group", group).put("channel", channel);
  }

  @Override
  public String toString() {
    return "Group " + group + " on channel " + channel;
  }
}
