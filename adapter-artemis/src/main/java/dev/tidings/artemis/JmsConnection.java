package dev.tidings.artemis;

import static java.util.Objects.requireNonNull;

import dev.tidings.spi.BrokerException;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.ActiveMQExceptionType;
import org.apache.activemq.artemis.api.core.ActiveMQNotConnectedException;
import org.apache.activemq.artemis.api.core.Interceptor;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;
import org.jspecify.annotations.Nullable;

/**
 * One JMS connection, which never reconnects by itself. Sends and acknowledgements gather until
 * {@link #flush}, so that a batch of them costs one system call.
 */
final class JmsConnection implements AutoCloseable {
  private static final int WINDOW_BYTES = 1 << 20;

  /** The client's own flush, which only matters to a batch that the broker has blocked half-way. */
  private static final int BATCH_DELAY_MILLIS = 100;

  private final ActiveMQConnectionFactory factory;
  private final Connection connection;

  /** JMS can neither flush a connection nor drop one that does not answer. */
  private final RemotingConnection socket;

  /**
   * Connects.
   *
   * @param ttlMillis how long either side bears the other's silence; -1 for ever
   */
  JmsConnection(
      TransportConfiguration connector,
      boolean confirming,
      long ttlMillis,
      @Nullable String username,
      @Nullable String password)
      throws BrokerException {
    factory = factory(connector, confirming, ttlMillis);
    AtomicReference<@Nullable RemotingConnection> opened = new AtomicReference<>();
    Interceptor observer = (packet, through) -> {
      opened.set(through);
      return true;
    };
    factory.getServerLocator().addOutgoingInterceptor(observer);
    try {
      connection =
          await(new FutureTask<>(() -> factory.createConnection(username, password)), opened);
    } catch (BrokerException e) {
      Background.close(factory::close);
      throw e;
    }
    factory.getServerLocator().removeOutgoingInterceptor(observer);
    socket = requireNonNull(opened.get());
  }

  private static ActiveMQConnectionFactory factory(
      TransportConfiguration connector, boolean confirming, long ttlMillis) {
    Map<String, Object> parameters = new HashMap<>(connector.getCombinedParams());
    parameters.put("batchDelay", BATCH_DELAY_MILLIS);
    // Past this mark the client flushes each write by itself. The producer's window bounds them.
    parameters.putIfAbsent("writeBufferHighWaterMark", 2 * WINDOW_BYTES);
    ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(
        false, new TransportConfiguration(connector.getFactoryClassName(), parameters));
    factory.setReconnectAttempts(0);
    factory.setUseTopologyForLoadBalancing(false);
    factory.setConnectionTTL(ttlMillis);
    factory.setClientFailureCheckPeriod(ttlMillis < 0 ? -1 : ttlMillis / 4);
    factory.setCallTimeout(Math.max(10_000, ttlMillis));
    // Without this window the client reports a send as complete before the broker has seen it.
    factory.setConfirmationWindowSize(confirming ? WINDOW_BYTES : -1);
    factory.setProducerWindowSize(WINDOW_BYTES);
    factory.setEnable1xPrefixes(false);
    return factory;
  }

  /**
   * The client's own wait lasts the whole timeout even when the other end has hung up, as a load
   * balancer does for a dead broker.
   */
  private static Connection await(
      FutureTask<Connection> attempt, AtomicReference<@Nullable RemotingConnection> opened)
      throws BrokerException {
    Background.thread(attempt).start();
    for (int closedFor = 0; closedFor < 2; ) {
      try {
        return attempt.get(50, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        // A refused login closes the socket too, so its exception gets a moment to arrive.
        RemotingConnection socket = opened.get();
        closedFor += socket != null && !socket.getTransportConnection().isOpen() ? 1 : 0;
      } catch (ExecutionException e) {
        BrokerException error = Errors.of(requireNonNull(e.getCause()));
        throw Errors.is(error, ActiveMQExceptionType.NOT_CONNECTED)
                || Errors.is(error, ActiveMQExceptionType.CONNECTION_TIMEDOUT)
            ? noAnswer(error)
            : error;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw noAnswer(e);
      }
    }
    throw noAnswer(null);
  }

  /** The client's own text differs with each attempt, and so would be logged each time. */
  private static BrokerException noAnswer(@Nullable Throwable cause) {
    return BrokerException.unreachable("no broker answered", cause);
  }

  /** Opens a session in which each send and acknowledgement counts by itself. */
  JmsSession session() throws BrokerException {
    return new JmsSession(Errors.call(connection::createSession));
  }

  /** Opens a session whose acknowledgements count once they are committed. */
  JmsSession transactedSession() throws BrokerException {
    return new JmsSession(Errors.call(() -> connection.createSession(Session.SESSION_TRANSACTED)));
  }

  void flush() throws BrokerException {
    Errors.run(socket.getTransportConnection()::flush);
  }

  boolean isLost() {
    return socket.isDestroyed();
  }

  void onLoss(Consumer<BrokerException> lost) throws BrokerException {
    Errors.run(() -> connection.setExceptionListener(
        error -> lost.accept(BrokerException.unreachable(Errors.of(error).getMessage(), error))));
    if (isLost()) {
      throw BrokerException.unreachable("the connection was closed", null);
    }
  }

  /** Drops the connection, which frees every thread that waits on it. */
  void cut() {
    Background.close(
        () -> socket.fail(new ActiveMQNotConnectedException("Tidings gave the connection up")));
  }

  @Override
  public void close() {
    boolean closed = Background.close(() -> {
      try (factory) {
        connection.close();
      }
    });
    if (!closed) {
      cut();
    }
  }
}
