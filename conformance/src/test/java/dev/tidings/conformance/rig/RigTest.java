package dev.tidings.conformance.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.tck.rig.ChildJvm;
import dev.tidings.tck.rig.ChildProcess;
import dev.tidings.tck.rig.FaultProxy;
import dev.tidings.tck.rig.Janitor;
import dev.tidings.tck.rig.Ports;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** What a suite would not notice if the rig got it wrong. The suites exercise the rest. */
class RigTest {
  static final class Sleeper {
    public static void main(String[] args) throws InterruptedException {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("goodbye")));
      System.out.println("hello " + System.getProperty("who") + " " + System.getenv("WHERE"));
      new CountDownLatch(1).await();
    }
  }

  static final class Parent {
    public static void main(String[] args) {
      ChildProcess child = ChildJvm.of(Sleeper.class).start();
      System.out.println("folder " + Janitor.newFolder("data"));
      System.out.println("child " + child.pid());
      child.awaitExit();
    }
  }

  @Test
  void keepsWhatAChildSaysAsItShutsDown() {
    try (ChildProcess child =
        ChildJvm.of(Sleeper.class).options("-Dwho=Ada").env("WHERE", "Oslo").start()) {
      assertThat(child.awaitLine("hello")).isEqualTo("hello Ada Oslo");
      child.terminate();

      assertThat(child.awaitExit()).isEqualTo(143);
      assertThat(child.lines()).endsWith("goodbye");
      assertThatThrownBy(() -> child.awaitLine("more"))
          .hasMessageContainingAll("ended without", "goodbye");
    }
  }

  @Test
  void leavesNothingBehindWhenItsJvmIsKilled() {
    try (ChildProcess parent = ChildJvm.of(Parent.class).start()) {
      Path folder = Path.of(parent.awaitLine("folder ").substring("folder ".length()));
      long pid = Long.parseLong(parent.awaitLine("child ").substring("child ".length()));
      ProcessHandle child = ProcessHandle.of(pid).orElseThrow();
      assertThat(folder).exists();

      parent.kill();

      // An orphan that nothing has reaped yet counts as alive, but no longer has a command.
      await().until(() -> child.info().command().isEmpty() && Files.notExists(folder));
    }
  }

  @Test
  void proxyFreezesCutsAndRefuses() throws IOException {
    try (TestBroker broker = BrokerKind.RABBITMQ.start();
        FaultProxy proxy = broker.proxy();
        Socket frozen = connect(proxy);
        Socket cut = connect(proxy)) {
      await().until(() -> proxy.connections() == 2);
      proxy.freeze();
      frozen.setSoTimeout(200);
      assertThatThrownBy(() -> greet(frozen)).isInstanceOf(SocketTimeoutException.class);
      try (Socket later = connect(proxy)) {
        assertThat(greet(later)).isEqualTo(1);
      }

      proxy.thaw();
      frozen.setSoTimeout(30_000);
      assertThat(frozen.getInputStream().read()).isEqualTo(1);

      proxy.cut();
      assertThatThrownBy(() -> cut.getInputStream().read()).hasMessageContaining("reset");

      proxy.refuse();
      assertThatThrownBy(() -> connect(proxy)).isInstanceOf(ConnectException.class);
      proxy.accept();
      try (Socket again = connect(proxy)) {
        assertThat(greet(again)).isEqualTo(1);
      }
    }
  }

  private static Socket connect(FaultProxy proxy) throws IOException {
    Socket socket = new Socket();
    socket.connect(Ports.address(proxy.port()));
    socket.setSoTimeout(30_000);
    return socket;
  }

  /** Returns the type of the broker's first frame: 1 for a method. */
  private static int greet(Socket socket) throws IOException {
    socket.getOutputStream().write("AMQP\0\0\11\1".getBytes(UTF_8));
    return socket.getInputStream().read();
  }
}
