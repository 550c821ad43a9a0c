package dev.tidings.spi;

import java.time.Duration;
import java.util.List;

/** Sends persistent messages to one target, in order. One thread uses it at a time. */
public interface Sender extends AutoCloseable {
  /**
   * Writes one or more messages without waiting for their outcomes. Blocks for as long as the
   * broker holds producers back. If an interrupt can end that wait, it throws, and the rest is
   * never sent.
   */
  void send(List<? extends Outgoing> batch) throws BrokerException;

  /** Ends the sender. Outcomes that are still open may never come. */
  @Override
  void close();

  /** A message and the way to report its outcome. Reporting is quick, and allowed on any thread. */
  interface Outgoing {
    /** Returns the message. */
    Message message();

    /**
     * Returns how long the broker holds it back, at most {@link Group#MAX_DELAY}. It is zero unless
     * the target is a group's own queue.
     */
    Duration delay();

    /**
     * Reports that the broker has stored it; if the target is a queue, that it is in that queue.
     */
    void confirmed();

    /**
     * Reports that the broker said no. Unless the cause is a {@linkplain BrokerException#isRefusal
     * refusal}, it is sent again a few times, with all that came after it.
     */
    void refused(BrokerException cause);
  }
}
