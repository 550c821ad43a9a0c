package dev.tidings.conformance.faults;

import static dev.tidings.conformance.faults.Numbered.KEYS;

import java.io.IOException;
import java.util.List;

/** What has become of each message and key. Every process of a run writes here. */
final class Results {
  /** A total that is kept for each group. */
  enum Counter {
    /** Handler calls that succeeded. */
    CALLS,
    /** Health samples in which an instance was not {@code UP}. */
    NOT_UP,
    /** Times that an instance was {@code UP} for too long while no waiting message was handled. */
    UP_WHILE_STUCK,
    /** Times that an instance stayed {@code UP} through an outage downstream. */
    UP_IN_OUTAGE,
    /** Calls that were running when their process was suspended, and took a key back afterwards. */
    LATE_CALLS
  }

  /** What is kept for each message. */
  private enum Column {
    OUTCOME,
    PLAIN_CALLS,
    ORDERED_CALLS,
    /** Whether the ordered group handled it before the message ahead of it in its key. */
    EARLY,
    /** How many messages of its key lay between it and the call before, at most. */
    PASSED_OVER,
    NEEDLESS_REPEAT
  }

  private static final List<Outcome> OUTCOMES = List.of(Outcome.values());
  private static final int GROUPS = Group.values().length;
  private static final int COLUMNS = Column.values().length;

  // The layout: two numbers, the counters, the position of each key, and a row for each message.
  private static final int STARTED = 0;
  private static final int FAULT_FREE_FROM = 1;
  private static final int COUNTERS = 2;
  private static final int POSITIONS = COUNTERS + Counter.values().length * GROUPS;
  private static final int ROWS = POSITIONS + KEYS;

  final SharedInts cells;

  Results(SharedInts cells) {
    this.cells = cells;
  }

  static Results create(int messages) throws IOException {
    return new Results(SharedInts.create(ROWS + (long) messages * COLUMNS));
  }

  /** Returns the number of the next message to publish. */
  int start() {
    return cells.getAndIncrement(STARTED);
  }

  int started() {
    return cells.get(STARTED);
  }

  void end(int number, Outcome outcome) {
    cells.set(cell(number, Column.OUTCOME), OUTCOMES.indexOf(outcome));
  }

  Outcome outcome(int number) {
    return OUTCOMES.get(cells.get(cell(number, Column.OUTCOME)));
  }

  /** Ends the fault-free stretch with which a run begins: any message may now repeat. */
  void faultBegins() {
    cells.set(FAULT_FREE_FROM, Integer.MAX_VALUE);
  }

  /** Begins a fault-free stretch: no message that is published from now on may repeat. */
  void faultEnds() {
    cells.set(FAULT_FREE_FROM, started());
  }

  /** Records a handler call that succeeded. */
  void handled(Group group, int number) {
    if (group == Group.ORDERED) {
      moveKey(number);
    }
    countCall(group, number);
  }

  /**
   * Records a call of the ordered group that was already running when its process was suspended.
   * Nothing can stop such a call, so it alone may take a key back with no calls after it.
   */
  void handledAfterSuspension(int number) {
    if (number > lastApplied(number % KEYS)) {
      moveKey(number);
    } else {
      increment(Counter.LATE_CALLS, Group.ORDERED);
    }
    countCall(Group.ORDERED, number);
  }

  private void moveKey(int number) {
    if (number >= KEYS && calls(Group.ORDERED, number - KEYS) == 0) {
      cells.set(cell(number, Column.EARLY), 1);
    }
    int before = number / KEYS;
    int passedOver = before - cells.getAndSet(POSITIONS + number % KEYS, before + 1);
    if (passedOver > passedOver(number)) {
      cells.set(cell(number, Column.PASSED_OVER), passedOver);
    }
  }

  private void countCall(Group group, int number) {
    // Read first: the last call of a stretch lets the next fault begin.
    boolean faultFree = number >= cells.get(FAULT_FREE_FROM);
    if (cells.getAndIncrement(callsCell(group, number)) > 0 && faultFree) {
      cells.set(cell(number, Column.NEEDLESS_REPEAT), 1);
    }
    increment(Counter.CALLS, group);
  }

  int calls(Group group, int number) {
    return cells.get(callsCell(group, number));
  }

  /** Returns the number in the ordered group's last call for a key; negative if there was none. */
  int lastApplied(int key) {
    return (cells.get(POSITIONS + key) - 1) * KEYS + key;
  }

  /** Returns how many messages of its key the ordered group jumped over to reach this one. */
  int passedOver(int number) {
    return cells.get(cell(number, Column.PASSED_OVER));
  }

  /** Whether the ordered group handled it before the confirmed message ahead of it in its key. */
  boolean overtook(int number) {
    return cells.get(cell(number, Column.EARLY)) > 0 && outcome(number - KEYS) == Outcome.CONFIRMED;
  }

  boolean repeatedWithoutFault(int number) {
    return cells.get(cell(number, Column.NEEDLESS_REPEAT)) > 0;
  }

  /** Whether its publish has ended and, if that was a success, the group has handled it. */
  boolean finished(Group group, int number) {
    Outcome outcome = outcome(number);
    return outcome == Outcome.CONFIRMED ? calls(group, number) > 0 : outcome != Outcome.OPEN;
  }

  /** Returns the first number, from this one on, that the group has not {@link #finished}. */
  int firstUnfinished(Group group, int from) {
    int number = from;
    while (number < started() && finished(group, number)) {
      number++;
    }
    return number;
  }

  void increment(Counter counter, Group group) {
    cells.getAndIncrement(counterCell(counter, group));
  }

  int count(Counter counter, Group group) {
    return cells.get(counterCell(counter, group));
  }

  private static int callsCell(Group group, int number) {
    return cell(number, group == Group.PLAIN ? Column.PLAIN_CALLS : Column.ORDERED_CALLS);
  }

  @SuppressWarnings("EnumOrdinal") // The file lasts for one run.
  private static int counterCell(Counter counter, Group group) {
    return COUNTERS + counter.ordinal() * GROUPS + group.ordinal();
  }

  @SuppressWarnings("EnumOrdinal")
  private static int cell(int number, Column column) {
    return ROWS + number * COLUMNS + column.ordinal();
  }
}
