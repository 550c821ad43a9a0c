package dev.tidings.internal.simulation;

/**
 * The ways in which real brokers differ.
 *
 * @param requeuesBehind what is given back waits behind what was given back before it, so an
 *     ordered group's window is fixed
 * @param cleanReturnsCount giving a message back counts as a delivery, even by a clean close
 * @param consumerTimeout a delivery is taken back after 30 minutes
 * @param rejects a publish may be rejected, whether or not the queue took it
 * @param readsAhead the client buffers messages unseen, and must give them back to resize
 * @param deliveryLimit the broker parks a message after ten deliveries
 * @param retriesFirst a retry that is due goes to the head of the queue
 * @param blocksWhenFull a full queue takes no retries
 */
record Quirks(
    boolean requeuesBehind,
    boolean cleanReturnsCount,
    boolean consumerTimeout,
    boolean rejects,
    boolean readsAhead,
    boolean deliveryLimit,
    boolean retriesFirst,
    boolean blocksWhenFull) {
  static final Quirks RABBITMQ = new Quirks(true, true, true, true, false, false, false, false);
  static final Quirks ARTEMIS = new Quirks(false, false, false, false, true, true, true, true);

  /** Returns a real broker's or, now and then, a mixture that an adapter could be written for. */
  static Quirks choose(Clock dice) {
    if (dice.chance(0.8)) {
      return dice.chance(0.5) ? RABBITMQ : ARTEMIS;
    }
    boolean behind = dice.chance(0.5);
    boolean counts = dice.chance(0.5);
    return new Quirks(
        behind,
        counts,
        dice.chance(0.5),
        dice.chance(0.5),
        !counts && !behind && dice.chance(0.5),
        !counts && !behind && dice.chance(0.5),
        dice.chance(0.5),
        dice.chance(0.5));
  }
}
