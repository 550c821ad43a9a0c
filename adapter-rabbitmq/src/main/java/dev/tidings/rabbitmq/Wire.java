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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * One AMQP connection, with two things that amqp-client lacks. Deliveries run on the thread that
 * reads the socket, so a listener that blocks holds the broker back by TCP. And it can be closed
 * even while a write is stuck.
 */
final class Wire implements AutoCloseable {
  private static final int CLOSE_MILLIS = 2000;

  interface Opener {
    Wire open(String purpose) throws BrokerException;
  }

  interface Writing {
    void write() throws IOException;
  }

  private final com.rabbitmq.client.Connection amqp;
  private final Socket socket;
  private final ReentrantLock publishing = new ReentrantLock();

  /** The token of the last message that was published, until the broker answers for it. */
  private final AtomicReference<@Nullable Object> unread = new AtomicReference<>();

  private Wire(com.rabbitmq.client.Connection amqp, Socket socket) {
    this.amqp = amqp;
    this.socket = socket;
    // A broker that stops reading may still confirm the last message, so its reason stands in as a
    // token that is never answered.
    amqp.addBlockedListener(unread::set, () -> {});
  }

  static Wire open(ConnectionFactory factory, @Nullable SSLContext tls, String purpose)
      throws BrokerException {
    AtomicReference<Socket> socket = new AtomicReference<>();
    factory.setSocketConfigurator(SocketConfigurators.defaultConfigurator().andThen(socket::set));
    if (tls == null) {
      factory.setSocketFactory(BatchingSocket.FACTORY);
    } else {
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

  /**
   * Publishes one or more messages, the last of which is known by a token, and blocks while the
   * broker does not read.
   */
  void publish(Object last, Writing messages) throws IOException {
    publishing.lock();
    try {
      unread.set(last);
      messages.write();
    } finally {
      publishing.unlock();
    }
  }

  /**
   * Like {@link #publish} if the broker has read all that came before, so that a small message fits
   * the socket's buffer.
   */
  boolean tryPublish(Object token, Writing message) throws IOException {
    if (!publishing.tryLock()) {
      return false;
    }
    try {
      boolean clear = unread.get() == null;
      if (clear) {
        publish(token, message);
      }
      return clear;
    } finally {
      publishing.unlock();
    }
  }

  /** Learns that the broker has read as far as the message with this token. */
  void read(Object token) {
    unread.compareAndSet(token, null);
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
