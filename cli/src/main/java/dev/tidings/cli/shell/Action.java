package dev.tidings.cli.shell;

import java.io.IOException;

/**
 * A command that does something; one that only has subcommands is not an action. Its options may be
 * of type {@code Duration}, {@code Instant}, {@code LocalDate}, {@code ContractId} and
 * {@code TopicPattern}.
 */
public interface Action {
  /** Does the job. {@link Failures} turns whatever it throws into a message and an exit code. */
  Exit run(Terminal terminal) throws IOException, InterruptedException;
}
