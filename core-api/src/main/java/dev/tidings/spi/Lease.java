package dev.tidings.spi;

/** A sole right, which ends when it is closed or its connection is lost. */
public interface Lease extends AutoCloseable {
  /** Deletes what the lease is on, so that nobody takes it again. */
  void delete() throws BrokerException;

  /** Lets someone else take it. Returns within seconds. */
  @Override
  void close();
}
