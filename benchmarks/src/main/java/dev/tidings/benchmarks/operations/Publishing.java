package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Survey;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code tidings publish} sends a file of JSON Lines to a group's queue. */
public final class Publishing extends Operation {
  private final Path file = Build.scratch("input.jsonl");
  private final RawCodec codec;

  /** Connects. */
  public Publishing(Setup setup) {
    super(setup);
    codec = new RawCodec(setup.work().cargo(), "");
  }

  @Override
  void prepare(String channel, int messages) throws IOException {
    bus.group(GROUP, channel).create(channel + ".#");
    try (OutputStream lines = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (int i = 0; i < messages; i++) {
        lines.write(codec.encode(maker.apply(i)));
        lines.write('\n');
      }
    }
  }

  @Override
  long run(String channel, int messages) throws IOException {
    return count(
        command(
            "publish", channel + ".event", file.toString(), "--contract", Survey.CONTRACT + ":1.0"),
        "\"sent\"");
  }
}
