package dev.tidings;

/**
 * What one {@code subscribe} or {@code listen} call started. Any thread may use it, a handler's
 * too.
 */
public interface Subscription extends AutoCloseable {
  /**
   * Starts no further handler. Running ones finish, and a group's other messages go back to the
   * broker.
   */
  void pause();

  /** Receives again after {@link #pause()}. */
  void resume();

  /**
   * Adds an action to run each time a broadcast receives again after a time in which it may have
   * missed messages.
   */
  void onGap(Runnable action);

  /** Gives what has happened since the start. */
  Counts counts();

  /**
   * Stops for good, and waits up to {@code close.timeout} for running handlers; called from a
   * handler, it does not wait. A group's queue stays, and keeps collecting.
   */
  @Override
  void close();

  /**
   * Running totals.
   *
   * @param handled handler calls that succeeded
   * @param skipped messages that a filter rejected, or whose contract no handler takes
   * @param failed handler calls that threw, and messages that could not be read
   * @param retried retries that were arranged
   * @param deadLettered dead letters that were parked
   */
  record Counts(long handled, long skipped, long failed, long retried, long deadLettered) {}
}
