package dev.tidings.tck.rig;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A loopback TCP proxy in front of a broker, which breaks connections the way networks do. */
public final class FaultProxy implements AutoCloseable {
  private final int target;
  private final IntFunction<String> urls;
  private final int port = Ports.free();
  private final Set<Link> links = new HashSet<>();
  private @Nullable ServerSocket server;
  private @Nullable Thread acceptor;
  private boolean freezeNewLinks;
  private int accepted;

  private FaultProxy(int target, IntFunction<String> urls) {
    this.target = target;
    this.urls = urls;
  }

  /**
   * Starts a proxy to a broker's port.
   *
   * @param urls makes the broker's URL with another port
   */
  public static FaultProxy to(int target, IntFunction<String> urls) {
    FaultProxy proxy = new FaultProxy(target, urls);
    proxy.accept();
    return proxy;
  }

  /** Returns the port that the proxy listens on. */
  public int port() {
    return port;
  }

  /** Returns the broker's URL by way of this proxy. */
  public String url() {
    return urls.apply(port);
  }

  /** Returns how many connections are open, frozen ones included. */
  public synchronized int connections() {
    return links.size();
  }

  /** Returns how many connections clients have made in all. */
  public synchronized int accepted() {
    return accepted;
  }

  /** Resets every open connection, at both ends. New ones work. */
  public synchronized void cut() {
    List.copyOf(links).forEach(Link::cut);
  }

  /** Resets the frozen connections only. */
  public synchronized void cutFrozen() {
    links.stream().filter(link -> link.frozen).toList().forEach(Link::cut);
  }

  /**
   * Leaves the open connections half-open: nothing passes either way, not even a close, until
   * {@link #thaw}. New connections work.
   */
  public synchronized void freeze() {
    links.forEach(link -> link.frozen = true);
  }

  /** Like {@link #freeze}, and new connections are frozen as soon as they are made. */
  public synchronized void freezeAll() {
    freezeNewLinks = true;
    freeze();
  }

  /** Lets everything pass again, beginning with what was held back. */
  public synchronized void thaw() {
    freezeNewLinks = false;
    links.forEach(link -> link.frozen = false);
    notifyAll();
  }

  /** Stops listening, so that new connections are refused. Open ones go on. */
  public void refuse() {
    Thread ending;
    synchronized (this) {
      if (server == null || acceptor == null) {
        return;
      }
      Io.run(server::close);
      server = null;
      ending = acceptor;
    }
    // The port is only released once that thread has left its wait.
    Io.run(ending::join);
  }

  /** Listens again after {@link #refuse} or {@link #close}. */
  public synchronized void accept() {
    if (server == null) {
      ServerSocket socket = Io.get(() -> Ports.listen(port));
      server = socket;
      acceptor = Io.inBackground("rig-proxy-" + port, () -> serve(socket));
    }
  }

  /** Resets every open connection, and refuses new ones. */
  @Override
  public void close() {
    refuse();
    cut();
  }

  private void serve(ServerSocket socket) {
    try {
      while (true) {
        open(new Link(socket.accept()));
      }
    } catch (IOException e) {
      if (!socket.isClosed()) {
        throw new IllegalStateException("The proxy stopped accepting", e);
      }
    }
  }

  private synchronized void open(Link link) {
    accepted++;
    links.add(link);
    link.frozen = freezeNewLinks;
    Io.inBackground("rig-proxy-up", link::run);
  }

  /** One client's connection, and the proxy's own to the broker. */
  private final class Link {
    private final Socket client;
    private final Socket upstream = new Socket();
    private boolean frozen;
    private int endedDirections;

    Link(Socket client) {
      this.client = client;
    }

    void run() {
      try {
        awaitThaw();
        upstream.connect(Ports.address(target));
        upstream.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
      } catch (IOException brokerAway) {
        cut();
        return;
      }
      Io.inBackground("rig-proxy-down", () -> copy(upstream, client));
      copy(client, upstream);
    }

    private void copy(Socket from, Socket to) {
      byte[] buffer = new byte[64 * 1024];
      try {
        InputStream input = from.getInputStream();
        OutputStream output = to.getOutputStream();
        for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
          awaitThaw();
          output.write(buffer, 0, length);
        }
        awaitThaw();
        to.shutdownOutput();
        directionEnded();
      } catch (IOException broken) {
        awaitThaw();
        cut();
      }
    }

    private void awaitThaw() {
      synchronized (FaultProxy.this) {
        while (frozen && links.contains(this)) {
          Io.run(FaultProxy.this::wait);
        }
      }
    }

    private void directionEnded() {
      synchronized (FaultProxy.this) {
        if (++endedDirections == 2) {
          close(false);
        }
      }
    }

    void cut() {
      close(true);
    }

    private void close(boolean reset) {
      synchronized (FaultProxy.this) {
        links.remove(this);
        for (Socket socket : List.of(client, upstream)) {
          try (socket) {
            socket.setSoLinger(reset, 0);
          } catch (IOException alreadyClosed) {
            // Which is all that was wanted.
          }
        }
        FaultProxy.this.notifyAll();
      }
    }
  }
}
