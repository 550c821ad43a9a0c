package dev.tidings.cli.registry;

import picocli.CommandLine.Command;

/** {@code tidings registry}. */
@Command(
    name = "registry",
    description = "Run the schema registry, back it up, and read its audit log.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ServeCommand.class, ExportCommand.class, ImportCommand.class, AuditCommand.class
    })
public final class RegistryCommand {}
