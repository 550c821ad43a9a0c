package dev.tidings.benchmarks.operations;

import dev.tidings.Tidings;
import dev.tidings.Topic;
import dev.tidings.benchmarks.work.Build;
import dev.tidings.benchmarks.work.Cargo;
import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import dev.tidings.contracts.Json;
import dev.tidings.tck.rig.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/**
 * A job on messages that are stored first, untimed. Each round has a new channel, so that none
 * finds what another left.
 */
abstract class Operation implements Contender {
  static final String GROUP = "operated";

  private static final int BATCH_BYTES = 1_000_000;

  final Cargo cargo;
  final Tidings bus;
  final IntFunction<Object> maker;

  private final Setup setup;
  private int rounds;

  Operation(Setup setup) {
    this.setup = setup;
    this.cargo = setup.work().cargo();
    this.maker = setup.work().maker();
    this.bus = Tidings.builder().url(setup.url()).service("bench").connect();
  }

  /** Makes ready what the job works on. */
  abstract void prepare(String channel, int messages) throws Exception;

  /** Does the job. */
  abstract void run(String channel, int messages) throws Exception;

  /**
   * Counts what the job has achieved, by other means than its own report. By default, what waits
   * for the group.
   */
  long achieved(String channel) throws IOException {
    return bus.group(GROUP, channel).status().orElseThrow().backlog();
  }

  /** Removes what the round has left on the broker. */
  void clear(String channel) {
    bus.group(GROUP, channel).delete(true);
  }

  @Override
  public final Map<Measure, Double> round(int messages) throws Exception {
    String channel = setup.channel() + "r" + ++rounds;
    prepare(channel, messages);
    long start = System.nanoTime();
    run(channel, messages);
    double seconds = (System.nanoTime() - start) / 1e9;
    // A broker's count may lag.
    Awaitility.await().until(() -> achieved(channel), count -> count == messages);
    clear(channel);
    return Map.of(Measure.RATE, messages / seconds, Measure.TIME, seconds);
  }

  @SuppressWarnings("unchecked") // It is only given payloads of the work's kind.
  final Topic<Object> topic(String channel) {
    return (Topic<Object>) bus.topic(channel + ".event", cargo.kind().type());
  }

  final void store(String channel, int messages) {
    int batch = Math.max(1, BATCH_BYTES / cargo.bytes());
    for (int from = 0; from < messages; from += batch) {
      topic(channel)
          .publishAll(IntStream.range(from, Math.min(messages, from + batch))
              .mapToObj(maker)
              .toList());
    }
  }

  /** Runs the command line. */
  final void command(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(ChildJvm.tool("java"), "-jar", Build.CLI));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--url", setup.url(), "--contracts", Build.CONTRACTS, "--json"));
    Build.run(command.toArray(String[]::new));
  }

  /** Counts the distinct events that the last command printed. */
  static long printed() throws IOException {
    try (Stream<String> lines = Files.lines(Build.OUTPUT)) {
      return lines
          .map(line -> Json.parse(line).get("id").stringValue())
          .distinct()
          .count();
    }
  }

  @Override
  public final void stop() {
    bus.close();
  }
}
