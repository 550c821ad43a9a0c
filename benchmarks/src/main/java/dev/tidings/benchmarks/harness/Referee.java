package dev.tidings.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import dev.tidings.benchmarks.work.Measure;
import dev.tidings.benchmarks.work.Setup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures rows on one broker. */
public final class Referee implements AutoCloseable {
  private static final int FIRST_MESSAGES = 4;
  private static final int MOST_GROWTH = 8;

  /** An entrant is warm once the compiler works for less than this share of a round. */
  private static final double WARM = 0.1;

  private final String url;
  private final Effort effort;
  private final Players players;
  private int channels;

  /** Makes one whose JVMs get these further options. */
  public Referee(String url, Effort effort, List<String> jvmOptions) {
    this.url = url;
    this.effort = effort;
    this.players = new Players(jvmOptions);
  }

  /** An entrant that has started. */
  private final class Seat {
    final Entrant entrant;
    final Setup setup;
    final boolean weigh;
    int messages;

    Seat(Entrant entrant, boolean weigh) {
      this.entrant = entrant;
      this.setup = new Setup(url, "bench" + ++channels, entrant.work());
      this.weigh = weigh;
      this.messages = entrant.messages() > 0 ? entrant.messages() : FIRST_MESSAGES;
    }

    Player.Report play(int count) {
      return players.call(entrant.jvm(), new Player.Call(entrant.type(), setup, count, weigh));
    }

    /** Plays until its code is compiled and its rounds have the right length. */
    void warmUp() {
      for (double spent = 0; spent < effort.warmUpMillis(); ) {
        Player.Report report = play(messages);
        spent += report.millis();
        boolean sized = entrant.messages() > 0 || resize(report.millis());
        if (sized && report.compilingMillis() < WARM * report.millis()) {
          return;
        }
      }
    }

    /** Learns how long a round took, and says whether that was about right. */
    private boolean resize(double millis) {
      double growth = Math.min(MOST_GROWTH, effort.roundMillis() / millis);
      messages = Math.max(FIRST_MESSAGES, (int) (messages * growth));
      return growth < 1.25 && messages > FIRST_MESSAGES;
    }
  }

  /**
   * Warms the rows' entrants up, then runs them in turn. Each round reverses the order, so drift
   * favours none.
   */
  public List<Result> measure(List<Row> rows) {
    Measure measure = rows.get(0).measure();
    boolean weigh = measure == Measure.HEAP;
    List<Entrant> order = new ArrayList<>(rows.stream()
        .flatMap(row -> Stream.of(row.ours(), row.theirs()))
        .distinct()
        .toList());
    Map<Entrant, Seat> seats = new LinkedHashMap<>();
    order.forEach(
        entrant -> seats.computeIfAbsent(entrant.plain(), plain -> new Seat(plain, weigh)));
    if (!measure.isSteady()) {
      seats.values().forEach(Seat::warmUp);
    }
    List<Map<Entrant, Map<Measure, Double>>> rounds = new ArrayList<>();
    for (int i = 0; i < (measure.isSteady() ? 1 : effort.rounds()); i++) {
      Map<Entrant, Map<Measure, Double>> round = new HashMap<>();
      for (Entrant entrant : order) {
        Seat seat = requireNonNull(seats.get(entrant.plain()));
        round.put(entrant, seat.play(seat.messages * entrant.times()).figures());
      }
      rounds.add(round);
      Collections.reverse(order);
    }
    if (!weigh) {
      seats.values().forEach(seat -> seat.play(0));
    }
    return rows.stream().map(row -> new Result(row, rounds)).toList();
  }

  @Override
  public void close() {
    players.close();
  }
}
