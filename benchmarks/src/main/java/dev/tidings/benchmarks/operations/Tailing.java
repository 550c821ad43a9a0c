package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Setup;
import java.io.IOException;

/** {@code tidings tail} consumes a group's backlog into a file. */
public final class Tailing extends Operation {
  /** Connects. */
  public Tailing(Setup setup) {
    super(setup);
  }

  @Override
  void prepare(String channel, int messages) {
    bus.group(GROUP, channel).create(channel + ".#");
    store(channel, messages);
  }

  @Override
  long run(String channel, int messages) throws IOException {
    return events(command(
        "tail",
        channel + ".#",
        "--group",
        GROUP,
        "--count",
        Integer.toString(messages),
        "--timeout",
        "5m"));
  }
}
