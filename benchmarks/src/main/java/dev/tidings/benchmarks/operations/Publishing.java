package dev.tidings.benchmarks.operations;

import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.RawCodec;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import static java.nio.charset.StandardCharsets.UTF_8;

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
    Stream<String> lines = IntStream.range(0, messages).mapToObj(i -> new String(codec.encode(maker.apply(i)), UTF_8));
    Files.write(file, (Iterable<String>) lines::iterator);
  }

  @Override
  long run(String channel, int messages) throws IOException {
    return count(command("publish", channel + ".event", file.toString(), "--contract", Survey.CONTRACT + ":1.0"), "\"sent\"");
  }
}
