package dev.tidings.spi;

import dev.tidings.GroupQueue;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A live connection. Threads may share it. Each method blocks until the broker has answered, for a
 * bounded time, and a second call does no harm. Where {@link Channel#declare()} is off, "declares"
 * means "checks that it exists".
 */
public interface Connection extends AutoCloseable {
  /**
   * Declares a group with its channel and its dead-letter queue, and adds its patterns to those
   * that it is owed.
   */
  void declare(Group group) throws BrokerException;

  /** Takes a pattern from those that a group is owed. */
  void forget(Group group, String pattern) throws BrokerException;

  /**
   * Reads the patterns that a group is owed. Empty if the broker puts nothing else in the group's
   * queue.
   */
  Optional<Set<String>> patterns(Group group) throws BrokerException;

  /** Counts what a group has not finished. Empty if it has no queue. */
  Optional<GroupQueue.Status> status(Group group) throws BrokerException;

  /** Looks at a group's own queue alone, cheaply. Empty if there is none. */
  Optional<Depth> depth(Group group) throws BrokerException;

  /** Whether a group was created as an ordered one. */
  boolean isOrdered(Group group) throws BrokerException;

  /** Gives the place of a channel's history, without asking the broker. */
  Archive archive(Channel channel);

  /** Removes a group's queues, with whatever is in them. */
  void delete(Group group) throws BrokerException;

  /**
   * Declares a target and opens a sender to it. A group's own queue is never created here.
   *
   * @param broken told, on any thread, when this sender can no longer be used though the connection
   *     may live, as when its target has gone. What it has not answered for is then sent again
   *     through a new one
   */
  Sender sender(Target target, Consumer<BrokerException> broken) throws BrokerException;

  /** Starts receiving from a group's queue. */
  Receiver receive(Group group, Prefetch prefetch, Receiver.Listener listener)
      throws BrokerException;

  /**
   * Declares a channel and starts receiving at least what these patterns match, through a queue
   * that ends with it.
   */
  Receiver listen(
      Channel channel, Set<String> patterns, Prefetch prefetch, Receiver.Listener listener)
      throws BrokerException;

  /**
   * Opens the dead letters that a group has now. Empty if there is no such group.
   *
   * @param removing whether {@link Cursor#remove} will be used
   */
  Optional<Cursor> deadLetters(Group group, boolean removing) throws BrokerException;

  /**
   * Ends the connection and all that was opened from it, freeing any blocked thread. Returns within
   * seconds.
   */
  @Override
  void close();
}
