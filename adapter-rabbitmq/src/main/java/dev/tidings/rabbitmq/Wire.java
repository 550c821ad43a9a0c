package dev.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.SocketConfigurators;
import dev.tidings.spi.BrokerException;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * One AMQP connection, with two things that amqp-client lacks. Deliveries run on the thread that
 * reads the socket, so that none waits in memory unseen. And it can be closed even while a write is
 * stuck.
 */
final class Wire implements AutoCloseable {
  static final ThreadFactory THREADS = task -> {
    Thread thread = new Thread(task, "tidings-rabbitmq");
    thread.setDaemon(true);
    return thread;
  };

  private static final int CLOSE_MILLIS = 2000;

  interface Opener {
    Wire open(String purpose) throws BrokerException;
  }

  interface Writing {
    void write() throws IOException;
  }

  private final com.rabbitmq.client.Connection amqp;
  private final Socket socket;
  private volatile boolean blocked;

  private Wire(com.rabbitmq.client.Connection amqp, Socket socket) {
    this.amqp = amqp;
    this.socket = socket;
    amqp.addBlockedListener(reason -> blocked = true, () -> blocked = false);
  }

  static Wire open(ConnectionFactory factory, @Nullable SSLContext tls, String purpose)
      throws BrokerException {
    AtomicReference<Socket> socket = new AtomicReference<>();
    factory.setSocketConfigurator(SocketConfigurators.defaultConfigurator().andThen(socket::set));
    if (tls != null) {
      // Older clients, which a user may pin, verify neither unless told to.
      factory.useSslProtocol(tls);
      factory.enableHostnameVerification();
    }
    try {
      var amqp = factory.newConnection(new SameThread(), "tidings " + purpose);
      return new Wire(amqp, requireNonNull(socket.get()));
    } catch (IOException | TimeoutException | RuntimeException e) {
      Optional.ofNullable(socket.get()).ifPresent(Wire::cut);
      throw Errors.of(e);
    }
  }

  /** Whether the broker has stopped reading from it. */
  boolean isBlocked() {
    return blocked;
  }

  com.rabbitmq.client.Channel channel() throws IOException {
    return amqp.openChannel()
        .orElseThrow(() -> new IOException("the broker allows no more channels"));
  }

  void onLoss(Consumer<BrokerException> lost) {
    amqp.addShutdownListener(signal -> {
      if (!signal.isInitiatedByApplication()) {
        lost.accept(BrokerException.unreachable(Errors.of(signal).getMessage(), signal));
      }
    });
  }

  boolean isOpen() {
    return amqp.isOpen();
  }

  /** Closes in good order, unless that takes too long. */
  @Override
  public void close() {
    cutIn(CLOSE_MILLIS);
    amqp.abort(CLOSE_MILLIS);
  }

  /**
   * Closes a channel first, whose answer shows that the broker has taken the acknowledgements sent
   * on it.
   */
  void close(com.rabbitmq.client.Channel channel, Writing lastWords) {
    cutIn(2 * CLOSE_MILLIS);
    try {
      lastWords.write();
      channel.abort();
    } catch (IOException | ShutdownSignalException e) {
      // It is closed either way.
    }
    close();
  }

  /**
   * Closes a channel, and waits for the answer that shows that the broker has read all before it.
   */
  static void close(com.rabbitmq.client.Channel channel) {
    try {
      channel.abort();
    } catch (IOException | ShutdownSignalException e) {
      // It is closed either way.
    }
  }

  private void cutIn(int millis) {
    CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(this::cut);
  }

  /** Drops the connection at once. */
  void cut() {
    cut(socket);
  }

  private static void cut(Socket socket) {
    try (socket) {
      // Otherwise closing a TLS socket waits for a stuck write.
      socket.setSoLinger(true, 0);
    } catch (IOException closedAlready) {
      // Which is all that was wanted.
    }
  }

  private static final class SameThread extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
