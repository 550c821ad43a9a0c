package dev.tidings.conformance.faults;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares what the publisher was told with what the groups did. */
final class Checker {
  private final Board board;
  private final PrintStream out;
  private boolean sound = true;

  Checker(Board board, PrintStream out) {
    this.board = board;
    this.out = out;
  }

  /** Prints the figures, and says whether every promise was kept. */
  boolean check() {
    show("Published", board.started());
    show("  confirmed", with(Board.Outcome.CONFIRMED).count());
    show("  failed, maybe stored", with(Board.Outcome.MAYBE_STORED).count());
    show("  failed, not stored", with(Board.Outcome.NOT_STORED).count());
    show("  open in a killed publisher", with(Board.Outcome.ABANDONED).count());
    for (Board.Team team : Board.Team.values()) {
      show(
          "Duplicates in the " + team.group() + " group",
          all().map(n -> Math.max(0, board.calls(team, n) - 1)).sum());
    }
    forbid(
        "Confirmed but never handled",
        with(Board.Outcome.CONFIRMED).filter(n -> !board.finished(n)));
    forbid("Futures left hanging", with(Board.Outcome.OPEN));
    forbid(
        "Handled though reported as not stored",
        with(Board.Outcome.NOT_STORED)
            .filter(
                n -> Stream.of(Board.Team.values()).anyMatch(team -> board.calls(team, n) > 0)));
    forbid("Out of order in the ordered group", all().filter(board::overtook));
    return sound;
  }

  private IntStream all() {
    return IntStream.range(0, board.started());
  }

  private IntStream with(Board.Outcome outcome) {
    return all().filter(number -> board.outcome(number) == outcome);
  }

  private void show(String what, long count) {
    out.format(Locale.ROOT, "%s: %,d%n", what, count);
  }

  private void forbid(String what, IntStream breaches) {
    int[] numbers = breaches.toArray();
    show(what, numbers.length);
    if (numbers.length > 0) {
      sound = false;
      out.println(
          "  the first: " + Arrays.toString(Arrays.copyOf(numbers, Math.min(10, numbers.length))));
    }
  }
}
