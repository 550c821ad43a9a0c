package dev.tidings.benchmarks.harness;

import dev.tidings.benchmarks.work.Contender;
import dev.tidings.benchmarks.work.Work;

/**
 * A contender with its work.
 *
 * @param type the name of its {@link Contender} class
 * @param messages how many a round has; zero for as many as fill its time
 * @param times what that number is multiplied by
 */
public record Entrant(String name, Jvm jvm, String type, Work work, int messages, int times) {
  /** Makes one whose rounds fill their time. */
  public Entrant(String name, Jvm jvm, String type, Work work) {
    this(name, jvm, type, work, 0, 1);
  }

  /** Makes one whose rounds fill their time. */
  public Entrant(String name, Jvm jvm, Class<? extends Contender> type, Work work) {
    this(name, jvm, type.getName(), work);
  }

  /** Gives the same with a fixed number of messages. */
  public Entrant of(int count) {
    return new Entrant(name, jvm, type, work, count, times);
  }

  /** Gives the same under another name, as a peer needs. */
  public Entrant named(String other) {
    return new Entrant(other, jvm, type, work, messages, times);
  }

  /** Gives the same with ten times the messages. */
  public Entrant tenfold() {
    return new Entrant(name, jvm, type, work, messages, 10);
  }

  /** Gives what the entrants that can share a contender have in common. */
  Entrant plain() {
    return new Entrant("", jvm, type, work, messages, 1);
  }
}
