package dev.tidings.cli.deadletters;

import picocli.CommandLine.Command;

/** {@code tidings dead-letters}. */
@Command(
    name = "dead-letters",
    description = "Work through the messages that a group could not handle.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ListCommand.class, ShowCommand.class, RedriveCommand.class, DiscardCommand.class
    })
public final class DeadLettersCommand {}
