package dev.tidings.spi;

import dev.tidings.GroupQueue;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A live connection. Threads may share it. Each method blocks until the broker has answered, for a
 * bounded time, and a second call does no harm. Where {@link Channel#declare()} is off, "declares"
 * means "checks that it exists".
 *
 * <p>A connection to a broker that can keep a history also implements {@link HistorySupport}.
 */
public interface Connection extends AutoCloseable {
  /**
   * Declares a queue. For a group's own queue that includes its channel, its dead letters and what
   * its retries need, and adds the group's patterns to those that it is owed.
   */
  void declare(DurableQueue queue) throws BrokerException;

  /**
   * Deletes a queue with its messages, if it exists. For a group's own queue, that deletes
   * everything that the group has, apart from a queue that someone else made.
   */
  void delete(DurableQueue queue) throws BrokerException;

  /** Looks at one queue, cheaply. Empty if it does not exist. */
  Optional<Depth> count(DurableQueue queue) throws BrokerException;

  /**
   * Counts all that a group has not finished, delayed messages and dead letters included. Empty if
   * it has no queue.
   */
  Optional<GroupQueue.Status> status(Group group) throws BrokerException;

  /**
   * Refuses a group whose queue exists for {@linkplain BrokerException#otherAddress another
   * address}. It is called before an operator's change; declaring must refuse it too.
   */
  void checkAddress(Group group) throws BrokerException;

  /**
   * Declares a target and opens a sender to it. A group's own queue is never created here.
   *
   * @param broken told, on any thread, when this sender can no longer be used though the connection
   *     may live, as when its target has gone. What it has not answered for is then sent again
   *     through a new one
   */
  Sender sender(Target target, Consumer<BrokerException> broken) throws BrokerException;

  /** Starts receiving. Messages may arrive before this returns. */
  Receiver receive(Source source, Window window, Receiver.Listener listener) throws BrokerException;

  /**
   * Opens the messages that a side queue has now; none if it does not exist. Dead letters include
   * those that the broker parked by itself. Reading must not bring a message nearer to any limit.
   *
   * @param removing whether {@link Cursor#remove} will be used
   */
  Cursor browse(DurableQueue queue, boolean removing) throws BrokerException;

  /**
   * Takes a queue of the kind {@link DurableQueue.Kind#LEASE}. Empty if someone else has it, or if
   * it does not exist.
   */
  Optional<Lease> lease(DurableQueue queue) throws BrokerException;

  /**
   * Changes one of a group's records, and returns its entries after the change. A record is a small
   * durable set of short texts. With nothing to add or remove, this only reads.
   *
   * <p>{@link #declare} fills the record {@link Group#PATTERNS}. A broker that routes by those
   * patterns itself stops routing a removed one, refuses {@linkplain BrokerException#noPattern one
   * that it does not know}, and returns empty.
   *
   * @return empty if the broker keeps no such record
   */
  Optional<Set<String>> record(Group group, String name, Set<String> add, Set<String> remove)
      throws BrokerException;

  /**
   * Ends the connection and all that was opened from it, freeing any blocked thread. Returns within
   * seconds.
   */
  @Override
  void close();
}
