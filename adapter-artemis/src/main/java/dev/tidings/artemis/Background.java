package dev.tidings.artemis;

import dev.tidings.spi.BrokerException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a limit on calls that the client would let wait for a silent broker. */
final class Background {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);
  private static final long CLOSE_MILLIS = 2000;

  private Background() {}

  static Thread thread(Runnable task) {
    Thread thread = new Thread(task, "tidings-artemis");
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Closes something on another thread, and waits a short time for it. An interrupt does not end
   * the wait, since a close that is cut short counts a delivery against each message held.
   *
   * @return whether it has ended
   */
  static boolean close(Errors.Step step) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    thread(() -> {
          try {
            Errors.run(step);
          } catch (BrokerException e) {
            LOG.debug("The broker will clean up when the connection ends", e);
          } finally {
            ended.complete(true);
          }
        })
        .start();
    return ended.completeOnTimeout(false, CLOSE_MILLIS, TimeUnit.MILLISECONDS).join();
  }
}
