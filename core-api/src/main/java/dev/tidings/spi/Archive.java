package dev.tidings.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Where a broker keeps one channel's history, and the record of how long. The rules of
 * {@link Connection} hold here. Messages sent to a single group never enter it.
 */
public interface Archive {
  /**
   * One entry of the record.
   *
   * @param number 1 for the first, and one more for each change
   * @param retention how long messages are kept from then on
   * @param time when it was made
   */
  record Revision(int number, Duration retention, Instant time) {}

  /** Reads the record, oldest first. Empty if the channel keeps no history. */
  List<Revision> revisions() throws BrokerException;

  /** Adds to the record. If another has that number, or gets it first, this one has no effect. */
  void append(Revision revision) throws BrokerException;

  /** Makes the broker keep messages as the last revision says. */
  void apply(List<Revision> revisions) throws BrokerException;

  /**
   * Frees what was stored before a time, as far as the broker does not do so by itself. It may put
   * that off for a reader.
   */
  void trim(List<Revision> revisions, Instant before) throws BrokerException;

  /**
   * Reads, in the order stored, at least everything from a time up to this call. The cursor cannot
   * remove. If some of it is trimmed before it is read, the cursor throws a
   * {@linkplain BrokerException#gap gap}.
   */
  Cursor read(List<Revision> revisions, Instant from) throws BrokerException;

  /** Deletes the history and its record. */
  void delete(List<Revision> revisions) throws BrokerException;
}
