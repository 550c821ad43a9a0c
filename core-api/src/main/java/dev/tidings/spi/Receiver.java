package dev.tidings.spi;

import java.util.List;

/** A flow of messages from one queue. */
public interface Receiver extends AutoCloseable {
  /**
   * Acknowledges messages, without waiting for the broker. One thread calls it at a time.
   *
   * @param oldest messages in order of arrival, with no unacknowledged one before or between them
   * @param others messages that came after one that stays unacknowledged
   */
  void acknowledge(List<Received> oldest, List<Received> others) throws BrokerException;

  /**
   * Asks for no further messages, where that leaves the order intact. Those on their way may still
   * arrive.
   */
  void stop();

  /** Ends the flow and gives what is unacknowledged back to the broker. Returns within seconds. */
  @Override
  void close();

  /** Takes a receiver's messages. */
  interface Listener {
    /**
     * Blocks while the window is full. For an adapter whose broker does not count the window to
     * call before it fetches.
     */
    void awaitRoom();

    /**
     * Takes the next message. Blocks while too many bytes are held, and the adapter must then stop
     * reading.
     */
    void onMessage(Received message);

    /** Learns, on any thread, that the flow has ended by itself. */
    void onClosed(BrokerException cause);
  }
}
