package dev.tidings.spi;

import java.util.List;

/** Reads through stored messages, a page at a time, in bounded memory. For one thread. */
public interface Cursor extends AutoCloseable {
  /** Gives up to so many further messages, fewer if they are large, and none at the end. */
  List<Received> next(int most) throws BrokerException;

  /** Deletes these messages of the last page. The rest of it stays stored. */
  default void remove(List<Received> messages) throws BrokerException {
    throw new UnsupportedOperationException("This cursor only reads");
  }

  /** Ends the reading. Whatever was not removed stays stored. */
  @Override
  void close();
}
