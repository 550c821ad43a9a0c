package dev.tidings.spi;

import java.util.List;

/**
 * A flow of messages from one queue. Its methods are called one at a time, never on the thread of
 * its listener, and may block for a bounded time.
 *
 * <p>Of all the receivers of an ordered group, only one gets messages at a time. The next one gets
 * whatever that one left unacknowledged first, in the original order.
 */
public interface Receiver extends AutoCloseable {
  /**
   * Acknowledges messages. If only some of it takes effect, then those that are first in the list.
   */
  void acknowledge(List<Received> messages) throws BrokerException;

  /**
   * Changes the window, and gives back nothing that the listener holds. An adapter may keep the
   * first window of an ordered group, if another would break its order.
   *
   * @return false if this needs {@link #giveBack} first; nothing has changed then
   */
  boolean resize(Window window) throws BrokerException;

  /**
   * Gives every unacknowledged message back to the broker, apart from some that can still be
   * acknowledged later. Once this returns, nothing arrives until the next {@link #resize}, which
   * must succeed. An ordered group only calls it after a refused resize, and keeps nothing.
   */
  void giveBack(List<Received> keep) throws BrokerException;

  /**
   * Returns once the broker has shown that it still knows this receiver. An ordered group asks
   * before it starts a handler, since another instance may have taken over.
   *
   * @return false if the answer proves nothing, and is to be asked for again
   */
  boolean ping() throws BrokerException;

  /**
   * Ends the flow. The acknowledgements take effect, and the other messages go back to the broker.
   * Returns within seconds.
   */
  @Override
  void close();

  /** Takes a receiver's messages. Both methods are quick, and run no user's code. */
  interface Listener {
    /** Takes the next message. One thread calls it at a time, in the order of the queue. */
    void onMessage(Received message);

    /** Learns, on any thread, that the flow has ended by itself. */
    void onClosed(BrokerException cause);
  }
}
