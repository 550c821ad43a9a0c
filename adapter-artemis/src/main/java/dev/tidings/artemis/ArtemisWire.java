package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.ActiveMQNotConnectedException;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ClientSessionFactory;
import org.apache.activemq.artemis.api.core.client.ServerLocator;
import org.apache.activemq.artemis.core.client.impl.ClientSessionFactoryInternal;
import org.apache.activemq.artemis.core.remoting.FailureListener;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnection;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;
import org.jspecify.annotations.Nullable;

/** One connection of the core client, which never reconnects by itself. */
final class ArtemisWire implements AutoCloseable {
  private static final int WINDOW_BYTES = 1 << 20;

  private final ServerLocator locator;
  private final ClientSessionFactory factory;
  private final RemotingConnection connection;
  private final @Nullable String username;
  private final @Nullable String password;

  /**
   * Connects.
   *
   * @param ttlMillis how long either side bears the other's silence; -1 for ever
   */
  ArtemisWire(
      TransportConfiguration connector,
      boolean confirming,
      long ttlMillis,
      @Nullable String username,
      @Nullable String password)
      throws BrokerException {
    this.username = username;
    this.password = password;
    locator = ActiveMQClient.createServerLocatorWithoutHA(connector)
        .setReconnectAttempts(0)
        .setUseTopologyForLoadBalancing(false)
        .setConnectionTTL(ttlMillis)
        .setClientFailureCheckPeriod(ttlMillis < 0 ? -1 : ttlMillis / 4)
        .setCallTimeout(Math.max(10_000, ttlMillis))
        // Without this window the client reports a send as complete before the broker has seen it.
        .setConfirmationWindowSize(confirming ? WINDOW_BYTES : -1)
        .setProducerWindowSize(WINDOW_BYTES);
    try {
      factory = locator.createSessionFactory(connector, 0);
      connection = awaitAnswer((ClientSessionFactoryInternal) factory, locator.getCallTimeout());
    } catch (ActiveMQNotConnectedException e) {
      locator.close();
      // The client's own text differs with each attempt, and so would be logged each time.
      throw BrokerException.unreachable("no broker answered", e);
    } catch (Exception e) {
      locator.close();
      throw Errors.of(e);
    }
    if (connection.getTransportConnection() instanceof NettyConnection netty) {
      // Writes that are queued together leave in one system call, without the wait that batchDelay
      // adds.
      netty.getNettyChannel().pipeline().addFirst(new FlushConsolidationHandler(256, true));
    }
  }

  /**
   * The client's own wait lasts the whole timeout even when the other end has hung up, as a load
   * balancer does for a dead broker.
   */
  private static RemotingConnection awaitAnswer(ClientSessionFactoryInternal factory, long millis)
      throws ActiveMQException {
    RemotingConnection connection = factory.getConnection();
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (connection != null
        && !connection.isDestroyed()
        && connection.getTransportConnection().isOpen()
        && !Thread.currentThread().isInterrupted()
        && System.nanoTime() - deadline < 0) {
      if (factory.waitForTopology(50, TimeUnit.MILLISECONDS)) {
        return connection;
      }
    }
    throw new ActiveMQNotConnectedException();
  }

  /** Opens a session whose acknowledgements in order gather until they are flushed. */
  ClientSession session() throws BrokerException {
    return Errors.call(() ->
        factory.createSession(username, password, false, true, true, false, Integer.MAX_VALUE));
  }

  void onLoss(Consumer<BrokerException> lost) {
    connection.addFailureListener(new FailureListener() {
      @Override
      public void connectionFailed(ActiveMQException cause, boolean failedOver) {
        lost.accept(BrokerException.unreachable(String.valueOf(cause.getMessage()), cause));
      }

      @Override
      public void connectionFailed(
          ActiveMQException cause, boolean failedOver, String scaleDownTarget) {
        connectionFailed(cause, failedOver);
      }
    });
    connection.addCloseListener(
        () -> lost.accept(BrokerException.unreachable("the connection was closed", null)));
    if (connection.isDestroyed()) {
      lost.accept(BrokerException.unreachable("the connection was closed", null));
    }
  }

  /** Closes a session cleanly, which counts no delivery against what it held. */
  static void close(ClientSession session) {
    try {
      session.close();
    } catch (ActiveMQException | RuntimeException e) {
      // The broker ends it along with the connection.
    }
  }

  /** Drops the connection, which frees every thread that waits on it. */
  void cut() {
    if (!connection.isDestroyed()) {
      connection.fail(new ActiveMQNotConnectedException("Tidings gave the connection up"));
    }
  }

  @Override
  public void close() {
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    var unused = closed.completeOnTimeout(false, 2, TimeUnit.SECONDS).thenAcceptAsync(inTime -> {
      if (!inTime) {
        cut();
      }
    });
    locator.close();
    closed.complete(true);
  }
}
