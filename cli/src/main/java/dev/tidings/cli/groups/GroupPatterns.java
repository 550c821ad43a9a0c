package dev.tidings.cli.groups;

import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.TopicPattern;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** The arguments that name a group and some patterns, which may be on several channels. */
final class GroupPatterns {
  @Parameters(paramLabel = "GROUP", description = "The group.")
  String group = "";

  @Option(
      names = "--topic",
      required = true,
      paramLabel = "PATTERN",
      description = "A pattern, such as 'order.#'.")
  List<TopicPattern> patterns = new ArrayList<>();

  ObjectNode toJson(TopicPattern pattern) {
    return JsonOption.object()
        .put("group", group)
        .put("channel", pattern.channel())
        .put("topic", pattern.toString());
  }
}
