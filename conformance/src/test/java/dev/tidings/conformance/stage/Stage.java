package dev.tidings.conformance.stage;

import dev.tidings.Tidings;
import dev.tidings.conformance.rig.BrokerKind;
import dev.tidings.conformance.rig.FaultProxy;
import dev.tidings.conformance.rig.Options;
import dev.tidings.conformance.rig.TestBroker;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/**
 * One test's broker, and everything that the test opens, which is closed in reverse when it ends.
 */
public final class Stage implements AutoCloseable {
  private static final Map<BrokerKind, TestBroker> SHARED = new ConcurrentHashMap<>();
  private static final AtomicInteger CHANNELS = new AtomicInteger();

  private final BrokerKind kind;
  private final String channel = "c" + CHANNELS.incrementAndGet();
  private final Deque<AutoCloseable> opened = new java.util.concurrent.ConcurrentLinkedDeque<>();
  private TestBroker own;

  /** Makes a stage on the broker of this kind that the tests share. */
  public Stage(BrokerKind kind) {
    this.kind = kind;
  }

  /** Waits until the assertions pass. */
  public static void eventually(ThrowingRunnable assertions) {
    patiently().untilAsserted(assertions);
  }

  /** Starts a wait that is long enough for a busy machine. */
  public static ConditionFactory patiently() {
    return Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60));
  }

  public BrokerKind kind() {
    return kind;
  }

  /** Gives a channel name that no other test has. */
  public String channel() {
    return channel;
  }

  /**
   * Gives the test's broker. The shared one has users and TLS, and must never be stopped or
   * blocked.
   */
  public TestBroker broker() {
    return own != null
        ? own
        : SHARED.computeIfAbsent(
            kind, k -> k.start(Options.defaults().withUsers().withTls()));
  }

  /** Moves this stage to a new broker that the test may break. */
  public TestBroker ownBroker(Options options) {
    own = closeLater(kind.start(options));
    return own;
  }

  /** Starts a proxy in front of the broker. */
  public FaultProxy proxy() {
    return closeLater(FaultProxy.to(broker()));
  }

  /**
   * Starts a bus for the broker with short retries, and further settings written as
   * {@code key=value}.
   */
  public Tidings.Builder builder(String... settings) {
    Tidings.Builder builder = Tidings.builder()
        .url(broker().url())
        .service("tests")
        .set("retry.delays", "50ms,50ms")
        .closeOnExit(false);
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      builder.set(setting.substring(0, equals), setting.substring(equals + 1));
    }
    return builder;
  }

  /** Connects what {@link #builder} gives. */
  public Tidings bus(String... settings) {
    return closeLater(builder(settings).connect());
  }

  /** Connects the broker's own client, which knows nothing of Tidings. */
  public Foreigner foreigner() {
    return closeLater(Foreigner.to(broker()));
  }

  /** Has something closed when the test ends. */
  public <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }

  @Override
  public void close() {
    AssertionError failure = null;
    for (AutoCloseable resource = opened.poll(); resource != null; resource = opened.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        failure =
            failure != null ? failure : new AssertionError("Closing " + resource + " failed", e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
