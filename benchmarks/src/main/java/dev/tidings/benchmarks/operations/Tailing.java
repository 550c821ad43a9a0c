package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Work;
import java.io.IOException;

/** {@code tidings tail} consumes a group's backlog into a file. */
public final class Tailing extends Operation {
  private final String filter;

  /** Connects. */
  public Tailing(Setup setup) {
    super(setup);
    filter = setup.work().twist() == Work.Twist.FILTER ? "seq >= 0 AND site LIKE 's%'" : "";
  }

  @Override
  void prepare(String channel, int messages) {
    bus.group(GROUP, channel).create(channel + ".#");
    store(channel, messages);
  }

  @Override
  void run(String channel, int messages) throws IOException {
    command(
        "tail",
        channel + ".#",
        "--group",
        GROUP,
        "--where",
        filter,
        "--count",
        Integer.toString(messages),
        "--timeout",
        "5m");
  }

  @Override
  long achieved(String channel) throws IOException {
    return printed();
  }
}
