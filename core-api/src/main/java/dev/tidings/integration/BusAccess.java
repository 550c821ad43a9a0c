package dev.tidings.integration;

import dev.tidings.Extension;
import dev.tidings.Receipt;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The bus, as an outbox, an inbox or a test kit sees it. */
public interface BusAccess extends Extension.Bus {
  /** Returns the wider view of the bus that {@link Extension#start} was given. */
  static BusAccess of(Extension.Bus bus) {
    return (BusAccess) bus;
  }

  /** Returns the setting {@code inbox.memory}. */
  Duration inboxMemory();

  /**
   * Sends a message as it stands, without validation and without {@link Extension#publish}. It
   * never blocks, so the caller must bound how much it has unconfirmed.
   */
  CompletableFuture<Receipt> send(EncodedMessage message);

  /** Returns whether every publish has its outcome, and its callbacks have returned. */
  boolean isIdle();
}
