package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code tidings publish} sends the lines of a file to a group's queue. */
public final class Publishing extends Operation {
  private final Path file = Build.scratch("input");
  private final RawCodec codec = new RawCodec(cargo, "");

  /** Connects. */
  public Publishing(Setup setup) {
    super(setup);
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
  void run(String channel, int messages) throws IOException {
    String topic = channel + ".event";
    switch (cargo.kind()) {
      case TEXT -> command("publish", topic, file.toString(), "--text");
      case TREE -> command("publish", topic, file.toString());
      case ORDER, SURVEY ->
        command("publish", topic, file.toString(), "--contract", cargo.kind().contract() + ":1.0");
    }
  }
}
