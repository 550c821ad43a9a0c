package dev.tidings.tck.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Starts tests a second apart. Each begins by creating and filling queues, and a broker on a small
 * machine gives up on that if dozens do so at once.
 */
final class Stagger implements BeforeEachCallback {
  private static final Semaphore TURN = new Semaphore(1);

  @Override
  public void beforeEach(ExtensionContext context) throws InterruptedException {
    TURN.acquire();
    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run).execute(TURN::release);
  }
}
