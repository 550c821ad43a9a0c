package dev.tidings.conformance.faults;

import java.io.IOException;

/** How a run steers its publisher and handlers. A change takes effect at once in every process. */
final class Controls {
  private static final int ALLOWED = 0;
  private static final int OUTAGE = 1;
  private static final int SLOW_PID = 2;
  private static final int BLOCKED_PID = 3;
  private static final int BLOCKED_CALLS = 4;

  private static final int NOBODY = 0;
  private static final int FIRST_CALLER = -1;
  private static final int OWN_PID = (int) ProcessHandle.current().pid();

  final SharedInts cells;

  Controls(SharedInts cells) {
    this.cells = cells;
  }

  static Controls create() throws IOException {
    return new Controls(SharedInts.create(BLOCKED_CALLS + 1));
  }

  /** Lets the publisher go on up to this many messages in all, unless it may go further already. */
  synchronized void allow(int messages) {
    cells.set(ALLOWED, Math.max(messages, allowed()));
  }

  int allowed() {
    return cells.get(ALLOWED);
  }

  /** Makes every handler call fail, or ends that. */
  void outage(boolean on) {
    cells.set(OUTAGE, on ? 1 : 0);
  }

  boolean inOutage() {
    return cells.get(OUTAGE) != 0;
  }

  /** Slows down the handlers of one process, until {@link #speedUp}. */
  void slowDown(long pid) {
    cells.set(SLOW_PID, (int) pid);
  }

  void speedUp() {
    cells.set(SLOW_PID, NOBODY);
  }

  boolean isSlow() {
    return cells.get(SLOW_PID) == OWN_PID;
  }

  /** Blocks the ordered handlers of the process that next runs one, until {@link #unblock}. */
  void blockActiveInstance() {
    cells.set(BLOCKED_CALLS, 0);
    cells.set(BLOCKED_PID, FIRST_CALLER);
  }

  void unblock() {
    cells.set(BLOCKED_PID, NOBODY);
  }

  long blockedPid() {
    return cells.get(BLOCKED_PID);
  }

  int blockedCalls() {
    return cells.get(BLOCKED_CALLS);
  }

  /**
   * Waits for as long as this process's ordered handlers are blocked. Returns whether they were.
   */
  boolean waitIfBlocked() throws InterruptedException {
    cells.compareAndSet(BLOCKED_PID, FIRST_CALLER, OWN_PID);
    if (blockedPid() != OWN_PID) {
      return false;
    }
    cells.getAndIncrement(BLOCKED_CALLS);
    while (blockedPid() == OWN_PID) {
      Thread.sleep(1);
    }
    return true;
  }
}
