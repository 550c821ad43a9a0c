package dev.tidings.rabbitmq;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/**
 * A socket on which a batch of publishes takes one system call. Left alone, amqp-client flushes
 * after each.
 */
final class BatchingSocket extends Socket {
  private static final int BUFFER_BYTES = 64 * 1024;
  private static final ThreadLocal<Boolean> MORE_FOLLOWS = ThreadLocal.withInitial(() -> false);

  /** amqp-client only ever asks for unconnected sockets. */
  static final SocketFactory FACTORY = new SocketFactory() {
    @Override
    public Socket createSocket() {
      return new BatchingSocket();
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  };

  /** Says whether this thread will write again at once, so that its flushes can wait. */
  static void moreFollows(boolean more) {
    MORE_FOLLOWS.set(more);
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return new BufferedInputStream(super.getInputStream(), BUFFER_BYTES);
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new BufferedOutputStream(super.getOutputStream(), BUFFER_BYTES) {
      @Override
      public synchronized void flush() throws IOException {
        if (!MORE_FOLLOWS.get()) {
          super.flush();
        }
      }
    };
  }
}
