package dev.tidings.cli.completion;

import static java.util.Objects.requireNonNull;

import dev.tidings.cli.shell.Action;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code tidings completion}. */
@Command(
    name = "completion",
    description =
        "Print a script that completes commands in bash and zsh: source <(tidings completion)")
public final class CompletionCommand implements Action {
  @Spec
  @Nullable
  CommandSpec spec;

  @Override
  public Exit run(Terminal terminal) {
    CommandSpec root = requireNonNull(spec).root();
    AutoComplete.bash(root.name(), root.commandLine()).lines().forEach(terminal::print);
    return Exit.YES;
  }
}
