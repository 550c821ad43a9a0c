package dev.tidings.benchmarks.operations;

import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.benchmarks.work.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job on messages that are stored first, untimed. Each round has a new channel, so that none
 * finds what another left.
 */
abstract class Operation implements Contender {
  static final String GROUP = "operated";

  final Tidings bus;
  final IntFunction<Object> maker;

  private final Setup setup;
  private int rounds;

  Operation(Setup setup) {
    this.setup = setup;
    this.maker = setup.work().maker();
    this.bus = Tidings.builder().url(setup.url()).service("bench").connect();
  }

  /** Makes ready what the job works on. */
  abstract void prepare(String channel, int messages) throws Exception;

  /** Does the job, and gives how many messages it dealt with. */
  abstract long run(String channel, int messages) throws Exception;

  /** Removes what the round has left on the broker. */
  void clear(String channel) {
    bus.group(GROUP, channel).delete(true);
  }

  @Override
  public final Map<Measure, Double> round(int messages) throws Exception {
    String channel = setup.channel() + "r" + ++rounds;
    prepare(channel, messages);
    long start = System.nanoTime();
    long done = run(channel, messages);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (done != messages) {
      throw new IllegalStateException(done + " messages were dealt with, not " + messages);
    }
    clear(channel);
    return Map.of(Measure.RATE, messages / seconds, Measure.TIME, seconds);
  }

  final void store(String channel, int messages) {
    Topic<Survey> topic = bus.topic(channel + ".event", Survey.class);
    for (int from = 0; from < messages; from += 1000) {
      topic.publishAll(IntStream.range(from, Math.min(messages, from + 1000))
          .mapToObj(maker)
          .map(Survey.class::cast)
          .toList());
    }
  }

  /** Runs the command line, and gives the file that has its output. */
  final Path command(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Build.jdk("java"), "-jar", Build.CLI));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--url", setup.url(), "--contracts", Build.CONTRACTS, "--json"));
    return Build.run(command.toArray(String[]::new));
  }

  static long events(Path output) throws IOException {
    return count(output, "\"specversion\"");
  }

  /** Counts the lines with a text in them. */
  static long count(Path output, String text) throws IOException {
    try (Stream<String> lines = Files.lines(output)) {
      return lines.filter(line -> line.contains(text)).count();
    }
  }

  @Override
  public final void stop() {
    bus.close();
  }
}
