package dev.tidings.tck;

/**
 * One broker for the TCK to test an adapter on. Give the class a public constructor with no
 * parameters, and name it in {@code META-INF/services/dev.tidings.tck.BrokerFixture}. Each scenario
 * runs once for each class named there.
 *
 * <p>The TCK creates one instance that most scenarios share, and one more for each scenario that
 * kills its broker. They run at the same time, so each needs its own port and data.
 */
public interface BrokerFixture extends AutoCloseable {
  /**
   * Starts the broker, and returns once it takes connections. It is empty the first time. After
   * {@link #kill} it comes back with the same port and data.
   */
  void start();

  /** Ends the broker as a crash would, and returns once it is gone. */
  void kill();

  /** Returns the TCP port of the started broker, on the loopback address. */
  int port();

  /**
   * Returns a {@code broker.url} with all rights, which lists these loopback ports as its hosts.
   * The TCK passes {@link #port}, or the ports of proxies that it has put in front of the broker.
   */
  String url(int... ports);

  /** Stops the broker if it runs, and deletes its data. */
  @Override
  void close();
}
