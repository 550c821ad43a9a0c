package dev.tidings.conformance.faults;

import dev.tidings.conformance.rig.BrokerKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's command line.
 *
 * @param size the bytes of padding in each message
 * @param kinds the faults to choose from
 * @param patience how long the run may stand still before it ends as a failure
 * @param ackFirst whether the subscribers do the wrong thing, to show that the checker notices
 */
record RunOptions(
    Mode mode,
    List<BrokerKind> brokers,
    boolean cluster,
    int count,
    int size,
    int faults,
    List<Fault> kinds,
    long seed,
    Duration patience,
    boolean ackFirst,
    Path logs) {

  static final String USAGE = """
      Usage: scripts/faults [MODE] [OPTION]...

      Modes
        faults        numbered messages to two groups while things break (the default)
        backlog       a subscriber with a 128 MB heap works through a 2 GB backlog
        blocked       a publisher with a 128 MB heap meets a broker that blocks for a minute
        dead-letters  times the work of an operator on 100,000 dead letters

      Options
        --broker artemis|rabbitmq  only this one, instead of each in turn
        --cluster                  three RabbitMQ nodes, or an Artemis primary and backup
        --count N                  messages; in the first mode, 1000000
        --size BYTES               padding in each message
        --faults N                 how many faults (33)
        --only FAULT[,FAULT]...    only these kinds
        --seed N                   chooses the order of the faults and their moments (1)
        --patience SECONDS         how long the run may stand still (200)
        --ack-first                acknowledge before the work, to see the checker fail
        --logs DIR                 for the output of every process (target/faults)

      Faults after which messages may repeat
        kill-broker, kill-subscriber, kill-publisher, cut, fill, freeze, suspend
      Faults after which none may
        restart, pause, listeners, slow-handler, outage

      Exits with 0 if every check passed, 1 if one failed or the run broke off, 2 for a wrong call.
      """;

  /** What is run, with its usual count and size. */
  enum Mode {
    FAULTS(1_000_000, 200),
    BACKLOG(500_000, 4000),
    BLOCKED(200_000, 1000),
    DEAD_LETTERS(100_000, 1000);

    final int count;
    final int size;

    Mode(int count, int size) {
      this.count = count;
      this.size = size;
    }
  }

  /** Reads a command line, or throws {@link IllegalArgumentException}. */
  static RunOptions parse(String... args) {
    Deque<String> words = new ArrayDeque<>(List.of(args));
    Mode mode = words.isEmpty() || words.getFirst().startsWith("-")
        ? Mode.FAULTS
        : choose(Mode.values(), words.removeFirst());
    boolean cluster = words.remove("--cluster");
    boolean ackFirst = words.remove("--ack-first");
    Map<String, String> values = new HashMap<>();
    while (!words.isEmpty()) {
      values.put(words.removeFirst(), words.isEmpty() ? "" : words.removeFirst());
    }
    RunOptions options = new RunOptions(
        mode,
        chooseSome(BrokerKind.values(), values.remove("--broker")),
        cluster,
        number(values, "--count", mode.count, 50_000_000),
        number(values, "--size", mode.size, 15_999_000),
        number(values, "--faults", 33, 10_000),
        chooseSome(Fault.values(), values.remove("--only")),
        number(values, "--seed", 1, 999_999_999),
        Duration.ofSeconds(number(values, "--patience", 200, 3600)),
        ackFirst,
        Path.of(Objects.requireNonNullElse(values.remove("--logs"), "target/faults")));
    if (!values.isEmpty()) {
      throw new IllegalArgumentException("Unknown: " + String.join(", ", values.keySet()));
    }
    if (mode == Mode.FAULTS && options.count < 100 * (options.faults + 1)) {
      throw new IllegalArgumentException("Each fault needs at least 100 messages");
    }
    return options;
  }

  /** Returns a constant as it is written on the command line. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static <T extends Enum<T>> T choose(T[] all, String word) {
    return Stream.of(all)
        .filter(one -> word(one).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(
            "'" + word + "' is none of " + Stream.of(all).map(RunOptions::word).toList()));
  }

  /** Returns the constants that a list with commas names, or all if there is no list. */
  private static <T extends Enum<T>> List<T> chooseSome(T[] all, @Nullable String words) {
    return words == null
        ? List.of(all)
        : Stream.of(words.split(",", -1)).map(word -> choose(all, word)).toList();
  }

  private static int number(Map<String, String> values, String name, int usual, int most) {
    String text = Objects.requireNonNullElse(values.remove(name), Integer.toString(usual));
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most) {
      throw new IllegalArgumentException(
          name + " takes a number up to " + most + ", not '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
