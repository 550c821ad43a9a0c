package dev.tidings.conformance.faults;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;

/**
 * What has become of each message, in a file that every process of a run maps into its memory. What
 * a process has written there survives its {@code kill -9}.
 */
final class Board {
  /** What the publisher was told. */
  enum Outcome {
    OPEN,
    CONFIRMED,
    MAYBE_STORED,
    NOT_STORED,
    /** The publisher was killed before it was told. */
    ABANDONED
  }

  /** The two groups. */
  enum Team {
    PLAIN(8),
    ORDERED(12);

    private final int column;

    Team(int column) {
      this.column = column;
    }

    String group() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final List<Outcome> OUTCOMES = List.of(Outcome.values());

  // The first row holds the two counters. Each later one is a message, ending in the calls of each
  // group.
  private static final int ROW = 16;
  private static final int ALLOWED = 0;
  private static final int STARTED = 4;
  private static final int OUTCOME = 0;
  private static final int EARLY = 4;

  final Path file;
  private final ByteBuffer cells;

  private Board(Path file, long bytes) throws IOException {
    this.file = file;
    try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      cells = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    }
  }

  static Board create(int messages) throws IOException {
    Path file = Files.createTempFile("tidings-faults-", ".board");
    file.toFile().deleteOnExit();
    return new Board(file, (messages + 1L) * ROW);
  }

  static Board open(String file) throws IOException {
    return new Board(Path.of(file), Files.size(Path.of(file)));
  }

  /** Lets the publisher go on up to this many messages in all. */
  void allow(int messages) {
    INTS.setVolatile(cells, ALLOWED, messages);
  }

  int allowed() {
    return get(ALLOWED);
  }

  /** Gives the publisher its next number. */
  int take() {
    return increment(STARTED);
  }

  int started() {
    return get(STARTED);
  }

  void end(int number, Outcome outcome) {
    INTS.setVolatile(cells, cell(number, OUTCOME), OUTCOMES.indexOf(outcome));
  }

  Outcome outcome(int number) {
    return OUTCOMES.get(get(cell(number, OUTCOME)));
  }

  void handled(Team team, int number) {
    if (team == Team.ORDERED
        && number >= Numbered.KEYS
        && calls(team, number - Numbered.KEYS) == 0) {
      increment(cell(number, EARLY));
    }
    increment(cell(number, team.column));
  }

  int calls(Team team, int number) {
    return get(cell(number, team.column));
  }

  /** Whether the ordered group handled it before the confirmed message ahead of it in its key. */
  boolean overtook(int number) {
    return get(cell(number, EARLY)) > 0 && outcome(number - Numbered.KEYS) == Outcome.CONFIRMED;
  }

  /** Whether its publish has ended and, if that was a success, both groups have handled it. */
  boolean finished(int number) {
    Outcome outcome = outcome(number);
    return outcome == Outcome.CONFIRMED
        ? calls(Team.PLAIN, number) > 0 && calls(Team.ORDERED, number) > 0
        : outcome != Outcome.OPEN;
  }

  private static int cell(int number, int column) {
    return (number + 1) * ROW + column;
  }

  private int get(int cell) {
    return (int) INTS.getVolatile(cells, cell);
  }

  private int increment(int cell) {
    return (int) INTS.getAndAdd(cells, cell, 1);
  }
}
