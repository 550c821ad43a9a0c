package dev.tidings.spi;

import java.util.List;

/** Sends persistent messages to one target, in order. One thread uses it at a time. */
public interface Sender extends AutoCloseable {
  /** The size, with headers, of a message that fits any socket's buffer. */
  int SMALL_BYTES = 10 << 10;

  /**
   * Writes one or more messages without waiting for their outcomes. Blocks for as long as the
   * broker holds producers back.
   */
  void send(List<? extends Outgoing> batch) throws BrokerException;

  /**
   * Like {@link #send} for one message of at most {@link #SMALL_BYTES}, if that is sure not to wait
   * for the broker. It is called on a publisher's own thread, when every earlier message has its
   * outcome.
   *
   * @return false if it did nothing
   */
  boolean trySend(Outgoing outgoing) throws BrokerException;

  /** Ends the sender. Outcomes that are still open may never come. */
  @Override
  void close();

  /** A message and the way to report its outcome. Reporting is quick, and allowed on any thread. */
  interface Outgoing {
    /** Gives the message. */
    Message message();

    /**
     * Reports that the broker has stored it; for a target in a group, that it is known to be in
     * that queue.
     */
    void confirmed();

    /**
     * Reports that the broker said no. If that may pass, the sender must also report itself broken,
     * and the message is tried a few more times.
     */
    void refused(BrokerException cause);
  }
}
