package dev.tidings.internal.simulation;

import static dev.tidings.internal.simulation.Clock.MILLIS;
import static dev.tidings.internal.simulation.Clock.SECONDS;

import dev.tidings.internal.receive.machine.Policy;
import dev.tidings.internal.simulation.Event.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** The settings, broker and messages of one seed. */
final class Scenario {
  /** What a run is mostly about. */
  enum Theme {
    /** Clean events only. */
    ORDINARY,
    /** Those, and messages that misbehave. */
    POISON,
    /** Those, and crashes, freezes, lost connections, rejections and full queues. */
    FAULTS,
    /** Every handler fails for a while. */
    OUTAGE,
    /** Retries and handlers that take longer than a broker lets a delivery be held. */
    LONG
  }

  final Theme theme;
  final Quirks quirks;
  final Policy policy;
  final int instances;
  final int channels;
  final long messageBytes;
  final long handlerTime;
  final long duration;
  final List<Long> delays;
  final List<Event> events = new ArrayList<>();

  Scenario(Clock dice) {
    int roll = dice.upTo(1000);
    theme = roll < 300
        ? Theme.ORDINARY
        : roll < 550
            ? Theme.POISON
            : roll < 970 ? Theme.FAULTS : roll < 996 ? Theme.OUTAGE : Theme.LONG;
    quirks = Quirks.choose(dice);
    boolean ordered = dice.chance(0.5);
    policy = new Policy(
        ordered ? Policy.Mode.ORDERED : Policy.Mode.GROUP,
        dice.chance(0.5) ? 1 : 2 + dice.upTo(3),
        (theme == Theme.LONG ? 25 * 60 : 70) * SECONDS,
        theme != Theme.OUTAGE && dice.chance(0.1)
            ? pick(dice, 0.5, 5.0, 50.0)
            : Double.POSITIVE_INFINITY,
        true,
        dice.chance(0.1) ? OptionalInt.of(1 + dice.upTo(20)) : OptionalInt.empty(),
        8 << 20);
    instances = 1 + dice.upTo(3);
    channels = theme != Theme.OUTAGE && dice.chance(0.2) ? 2 : 1;
    messageBytes = dice.chance(theme == Theme.OUTAGE ? 0.5 : 0.2) ? 1 << 20 : 2000;
    handlerTime = theme == Theme.OUTAGE ? MILLIS : pick(dice, 1L, 1L, 20L, 200L) * MILLIS;
    duration = dice.between(2, 15) * SECONDS;
    delays = switch (theme) {
      case LONG -> List.of(600 * SECONDS, 600 * SECONDS);
      case OUTAGE -> List.of(SECONDS, 5 * SECONDS, 30 * SECONDS);
      default -> dice.chance(0.2) ? List.of() : List.of(100 * MILLIS, SECONDS);
    };
    int count = theme == Theme.OUTAGE ? 250 + dice.upTo(100) : 5 + dice.upTo(45);
    int keys = theme == Theme.OUTAGE ? 40 : 1 + dice.upTo(6);
    for (int number = 0; number < count; number++) {
      events.add(new Event(number, dice.upTo(channels), "k" + dice.upTo(keys), kind(dice)));
    }
  }

  private Kind kind(Clock dice) {
    if (dice.chance(0.92)) {
      return dice.chance(0.1) ? Kind.SKIPPED : Kind.HEALTHY;
    }
    return switch (theme) {
      case OUTAGE -> Kind.HEALTHY;
      case ORDINARY -> pick(dice, Kind.SLOW, Kind.FLAKY, Kind.HEALTHY);
      case LONG -> pick(dice, Kind.BAD, Kind.FLAKY, Kind.HANGING, Kind.DEAF, Kind.ENDLESS);
      case POISON, FAULTS ->
        dice.chance(0.05)
            ? pick(dice, Kind.HANGING, Kind.DEAF)
            : pick(dice, Kind.SLOW, Kind.FLAKY, Kind.BAD, Kind.HOPELESS, Kind.KILLER, Kind.HUNGRY);
    };
  }

  @SafeVarargs
  private static <T> T pick(Clock dice, T... choices) {
    return choices[dice.upTo(choices.length)];
  }

  boolean ordered() {
    return policy.mode() == Policy.Mode.ORDERED;
  }

  @Override
  public String toString() {
    return theme + ", " + instances + " instances, " + channels + " channels, " + policy + ", "
        + quirks;
  }
}
