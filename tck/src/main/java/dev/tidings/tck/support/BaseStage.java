package dev.tidings.tck.support;

import dev.tidings.Tidings;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** One test's channel, and everything that the test opens, which is closed in reverse. */
public abstract class BaseStage implements AutoCloseable {
  private static final AtomicInteger CHANNELS = new AtomicInteger();

  private final String channel = "c" + CHANNELS.incrementAndGet();
  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

  /** Waits until the assertions pass. */
  public static void eventually(ThrowingRunnable assertions) {
    patiently().untilAsserted(assertions);
  }

  /** Checks that the assertions pass now, and keep passing for so long. */
  public static void throughout(Duration time, ThrowingRunnable assertions) {
    long start = System.nanoTime();
    patiently().pollInterval(Duration.ofMillis(200)).atMost(time.plusMinutes(1)).until(() -> {
      try {
        assertions.run();
      } catch (Throwable e) {
        throw new AssertionError(
            "After " + Duration.ofNanos(System.nanoTime() - start) + ": " + e.getMessage(), e);
      }
      return System.nanoTime() - start >= time.toNanos();
    });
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

  /** Returns the URL of the test's broker, with all rights. */
  public abstract String url();

  /** Returns a channel name that no other test has. */
  public String channel() {
    return channel;
  }

  /**
   * Starts a bus for the broker with short retries, and further settings written as
   * {@code key=value}.
   */
  public Tidings.Builder builder(String... settings) {
    Tidings.Builder builder = Tidings.builder()
        .url(url())
        .service("tests")
        .set("retry.delays", "50ms,50ms")
        .closeOnExit(false);
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      builder.set(setting.substring(0, equals), setting.substring(equals + 1));
    }
    return builder;
  }

  /** Connects what {@link #builder} returns. */
  public Tidings bus(String... settings) {
    return closeLater(builder(settings).connect());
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
