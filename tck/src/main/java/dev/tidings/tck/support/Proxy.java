package dev.tidings.tck.support;

import dev.tidings.tck.BrokerFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Forwards loopback connections to a broker, and breaks them as a network would. */
public final class Proxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** Below the ports of outgoing connections, which could take one while its proxy is closed. */
  private static final AtomicInteger PORTS =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 19_000));

  private final BrokerFixture broker;
  private final List<Link> links = new ArrayList<>();
  private ServerSocket server = listenAnywhere();
  private CompletableFuture<Void> accepting;
  private boolean freezeNew;
  private int accepted;

  Proxy(BrokerFixture broker) {
    this.broker = broker;
    accepting = serve(server);
  }

  private static ServerSocket listenAnywhere() {
    for (int attempt = 1; ; attempt++) {
      try {
        return new ServerSocket(PORTS.incrementAndGet(), 128, LOOPBACK);
      } catch (IOException taken) {
        if (attempt == 100) {
          throw new UncheckedIOException(taken);
        }
      }
    }
  }

  /** Returns the port that it listens on. */
  public synchronized int port() {
    return server.getLocalPort();
  }

  /** Returns the broker's URL by way of this proxy. */
  public String url() {
    return broker.url(port());
  }

  /** Returns how many connections clients have made in all. */
  public synchronized int accepted() {
    return accepted;
  }

  /** Resets every open connection, at both ends. New ones work. */
  public synchronized void cut() {
    List.copyOf(links).forEach(Link::end);
  }

  /** Lets nothing pass on the open connections, not even a close. New ones work. */
  public synchronized void freeze() {
    links.forEach(link -> link.gate = link.gate.isDone() ? new CompletableFuture<>() : link.gate);
  }

  /** Like {@link #freeze}, for new connections too. */
  public synchronized void freezeAll() {
    freezeNew = true;
    freeze();
  }

  /** Lets everything pass again, beginning with what was held back. */
  public synchronized void thaw() {
    freezeNew = false;
    links.forEach(link -> link.gate.complete(true));
  }

  /** Listens again after {@link #close}. */
  public synchronized void accept() {
    try {
      server = new ServerSocket(port(), 128, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    accepting = serve(server);
  }

  /** Resets every open connection, and refuses new ones. */
  @Override
  public void close() {
    CompletableFuture<Void> ending;
    synchronized (this) {
      try {
        server.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      ending = accepting;
    }
    ending.join();
    cut();
  }

  private CompletableFuture<Void> serve(ServerSocket socket) {
    return Background.run(() -> {
      while (!socket.isClosed()) {
        try {
          open(new Link(socket.accept()));
        } catch (IOException closed) {
          // The loop's condition tells.
        }
      }
    });
  }

  private synchronized void open(Link link) {
    accepted++;
    links.add(link);
    if (!freezeNew) {
      link.gate.complete(true);
    }
    var unused = Background.run(link::connect).whenComplete((done, failure) -> link.end());
  }

  /** One client's connection, and the proxy's own to the broker. */
  private final class Link {
    private final Socket client;
    private final Socket upstream = new Socket();
    private volatile CompletableFuture<Boolean> gate = new CompletableFuture<>();

    Link(Socket client) {
      this.client = client;
    }

    void connect() throws IOException {
      gate.join();
      upstream.connect(new InetSocketAddress(LOOPBACK, broker.port()));
      CompletableFuture<Void> down = Background.run(() -> copy(upstream, client));
      copy(client, upstream);
      down.join();
    }

    private void copy(Socket from, Socket to) {
      byte[] buffer = new byte[64 << 10];
      try {
        to.setTcpNoDelay(true);
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
          gate.join();
          to.getOutputStream().write(buffer, 0, length);
        }
        gate.join();
        to.shutdownOutput();
      } catch (IOException broken) {
        gate.join();
        end();
      }
    }

    /** Resets each end that has not been shut down in order. */
    void end() {
      synchronized (Proxy.this) {
        links.remove(this);
        for (Socket socket : List.of(client, upstream)) {
          try (socket) {
            socket.setSoLinger(!socket.isOutputShutdown(), 0);
          } catch (IOException alreadyClosed) {
            // Which is all that was wanted.
          }
        }
        gate.complete(true);
      }
    }
  }
}
