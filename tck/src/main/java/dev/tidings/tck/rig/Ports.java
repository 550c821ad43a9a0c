package dev.tidings.tck.rig;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports that stay free while their server is down. */
public final class Ports {
  /** The loopback address. */
  public static final String HOST = "127.0.0.1";

  /**
   * Holding the UDP port of the same number tells every other rig on the machine that a port is
   * taken.
   */
  private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

  private Ports() {}

  /**
   * Returns a port that nothing listens on, and that no rig hands out again while this JVM runs.
   */
  public static synchronized int free() {
    IOException refusal = null;
    for (int attempt = 0; attempt < 100; attempt++) {
      // Below the range of outgoing connections, one of which could take the port during a restart.
      int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
      try {
        CLAIMS.add(new DatagramSocket(address(port)));
        listen(port).close();
        return port;
      } catch (IOException taken) {
        refusal = taken;
      }
    }
    throw new IllegalStateException("Found no free port on " + HOST, refusal);
  }

  /** Returns the loopback address with a port. */
  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 128, address(port).getAddress());
  }

  /** Whether something listens on a port. */
  public static boolean isOpen(int port) {
    try (Socket socket = new Socket()) {
      socket.connect(address(port));
      return true;
    } catch (IOException refused) {
      return false;
    }
  }
}
