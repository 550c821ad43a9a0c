package dev.tidings.cli.groups;

import picocli.CommandLine.Command;

/** {@code tidings groups}. */
@Command(
    name = "groups",
    description = "Create, inspect and remove groups.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      CreateCommand.class,
      ForgetCommand.class,
      StatusCommand.class,
      DeleteCommand.class
    })
public final class GroupsCommand {}
