package dev.tidings.contracts.compatibility;

/**
 * The work that one verdict may take. It counts steps, not time, so that every machine gives the
 * same verdict. Whatever stays in memory is charged too, which bounds the heap.
 */
final class Budget {
  /** The price of an object that is kept until the verdict. */
  static final int KEPT = 30;

  private long left;

  Budget(long steps) {
    left = steps;
  }

  void spend(long steps) {
    left -= steps;
    if (left < 0) {
      throw new Exhausted();
    }
  }

  long left() {
    return left;
  }

  /** Ends the work that ran over its budget. */
  static final class Exhausted extends RuntimeException {
    Exhausted() {
      super(null, null, false, false);
    }
  }
}
